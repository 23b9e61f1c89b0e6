#include <algorithm>
#include <csignal>

#include "base/error.h"
#include "stages/night/night.h"
#include "stages/review/history.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"
#include "stages/review/inbox.h"

namespace cm::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

// The first Ctrl-C ends the dream after the source at hand. A second kills it, which loses nothing either.
void stop_gently(int signal) {
  interrupted = 1;
  std::signal(signal, SIG_DFL);
}

Json report_json(const night::DreamReport& report, const std::vector<review::MemoryEvent>& events, index::RowId run, std::int64_t blocked) {
  const auto failure_json = [](const index::Source& source) {
    return Json::object({{"source", source.id}, {"file", source.file.native()}, {"error", source.error}});
  };
  return Json::object(
      {{"run", run == 0 ? Json() : Json(run)},
       {"sources", report.sources},
       {"waiting", report.waiting},
       {"bytes", report.bytes},
       {"skipped_lines", report.skipped_lines},
       {"blocked", blocked},
       {"failures", Json::array_of(report.failures, failure_json)},
       {"notes", report.notes},
       {"model", to_json(report.cascade)},
       {"changes", Json::array_of(events, [](const auto& event) { return to_json(event); })},
       {"published", Json::array_of(report.publications, [](const auto& part) { return to_json(part); })}});
}

void print_summary(const night::DreamReport& report, std::vector<review::MemoryEvent> events, std::int64_t blocked, std::int64_t in_inbox) {
  std::erase_if(events, [](const auto& event) { return event.is_of_the_pool(); });
  Strings parts;
  if (!events.empty()) parts.push_back(review::tally(events));
  if (blocked > 0) parts.push_back(fmt::format("{} already in your instructions", blocked));
  if (report.sources > 0) {
    say("Dreamt {}: {}.", count_of(report.sources, "source"),
        parts.empty() ? "nothing to publish" : join(parts, ", "));
  } else if (report.nothing_found.empty() || !parts.empty()) {
    say("No new source{}.", parts.empty() ? "" : "; " + join(parts, ", "));
  }
  for (const auto& line : describe(report.cascade)) print_line(line);
  if (report.skipped_lines > 0) say("Skipped {} that could not be read.", count_of(report.skipped_lines, "line"));
  if (report.waiting > 0) say("Still pending: {}; run `cm dream` again to go on.", count_of(report.waiting, "source"));
  if (in_inbox > 0) say("Worth a decision: {}, in `cm review`.", count_of(in_inbox, "memory"));
}

Exit dream_main(const Arguments& arguments) {
  const bool dry = arguments.has("--dry-run");
  night::DreamRequest request;
  request.limit = arguments.count("--limit", request.limit);
  index::Store store(dry ? index::Access::rehearse : index::Access::write);
  if (arguments.has("--model")) reading::choose_model(store, arguments.text("--model"));
  request.selection = arguments.selection(store);
  ProgressLine progress;
  request.go_on = [&](std::string_view line) {
    progress.show(line);
    return interrupted == 0;
  };
  std::signal(SIGINT, stop_gently);

  const index::Run run(store.db(), "dream");
  const night::DreamReport report = night::dream(store, request);
  progress.clear();
  const std::vector<review::MemoryEvent> events = review::events_of_run(store.db(), {.id = run.id()});
  const std::int64_t blocked = review::newly_blocked_by(store.db(), run.id());
  if (!report.nothing_found.empty()) warn(report.nothing_found);
  for (const auto& source : report.failures) warn(source.error);
  if (arguments.json()) {
    if (!report.cascade.problem.empty()) warn(describe(report.cascade).back());
    print_json(report_json(report, events, dry ? 0 : run.id(), blocked).set("dry_run", dry));
    return print_publications(report.publications, true);
  }
  for (const auto& note : report.notes) print_line(note);
  const Exit exit = print_publications(report.publications, false);
  print_summary(report, events, blocked, std::ssize(review::inbox(store, arguments.selected_project(store))));
  if (const auto hint = report.sources > 0 ? reading::take_model_hint(store) : std::nullopt) print_line(*hint);
  if (dry) say("This was a dry run: nothing was changed.");
  return exit;
}

const Registration dream_command([] {
  return Command{
      "dream",
      Group::everyday,
      "Read what is new, keep what is worth keeping, and publish it",
      "cm dream --dry-run\ncm dream --all --limit 500",
      {{"--limit", "Dream at most this many sources", "N"},
       {"--dry-run", "Show the diff and change nothing"},
       {"--model", "For this run: none, claude, codex, anthropic, openai, ollama or command, with an optional :NAME",
        "BACKEND"}},
      dream_main};
});

}  // namespace
}  // namespace cm::cli
