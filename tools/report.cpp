#include <algorithm>
#include <span>

#include "base/error.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "stages/review/history.h"
#include "stages/review/queue.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Exit report_main(const Arguments& arguments) {
  const auto since = arguments.has("--since") ? parse_time(arguments.text("--since")) : now() - one_day;
  if (!since) fail("--since must be a date such as 2026-03-01, not \"{}\"", arguments.text("--since"));
  index::Store store(index::Access::read);
  const auto project = arguments.selected_project(store);
  std::vector<review::MemoryEvent> events;
  for (const auto& found : review::runs_of(store.db(), arguments.selection(store), SIZE_MAX, *since)) {
    const std::vector<review::MemoryEvent> more = review::events_of_run(store.db(), found);
    events.insert(events.begin(), more.begin(), more.end());
  }
  std::erase_if(events, [&](const review::MemoryEvent& event) { return project && event.memory.project != *project; });
  if (arguments.json()) {
    for (const auto& event : events) print_json(to_json(event));
    return Exit::done;
  }
  say("Since {}: {}.", format_time(*since), events.empty() ? "no change" : review::tally(events));
  constexpr size_t most_shown = 20;
  std::erase_if(events, [](const review::MemoryEvent& event) {
    return event.what == "pooled" && !event.memory.reason.starts_with("contradicts");
  });
  for (const auto& event : std::span(events).last(std::min(events.size(), most_shown))) {
    print_line(describe(event));
    const std::vector<index::Evidence> evidence = index::evidence_of(store.db(), event.memory.id);
    if (event.memory.reason.empty() && !evidence.empty())
      say("{:<22} from \"{}\"", "", shorten(one_line(evidence.back().quote), 100));
  }
  if (events.size() > most_shown) say("`cm log` has the {} before these.", events.size() - most_shown);
  const std::vector<review::ReviewItem> queue = review::review_queue(store, project);
  const auto waiting =
      std::ssize(queue) - std::ranges::count(queue, review::Question::blocked, &review::ReviewItem::question);
  if (waiting > 0) say("Waiting in `cm review`: {}.", count_of(waiting, "memory"));
  return Exit::done;
}

const Registration report_command([] {
  return Command{"report",
                 Group::everyday,
                 "The morning report: what changed in the last day, and why",
                 "cm report --since 2026-03-01",
                 {{"--since", "A date or time, instead of a day ago", "WHEN"}},
                 report_main};
});

}  // namespace
}  // namespace cm::cli
