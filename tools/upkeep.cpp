// Keeping the memories true and the store small.
#include <algorithm>

#include "index/embeddings/turn_vectors.h"
#include "stages/consolidate/consolidate.h"
#include "stages/consolidate/global_proposals.h"
#include "stages/gate/topic_meaning.h"
#include "stages/night/night.h"
#include "stages/review/history.h"
#include "tools/cli/command.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Exit consolidate_main(const Arguments& arguments) {
  index::Store store(arguments.has("--dry-run") ? index::Access::rehearse : index::Access::write);
  const auto selection = arguments.selection(store);
  const index::Run run(store.db(), "consolidate");
  const Strings notes = publish::absorb_all_edits(store, selection);
  consolidate::consolidate(store, selection);
  embeddings::embed_new_turns(store, arguments.selected_project(store));
  gate::embed_new_sections(store);
  const std::vector<review::MemoryEvent> events = review::events_of_run(store.db(), {.id = run.id()});
  if (!arguments.json()) std::ranges::for_each(notes, print_line);
  for (const auto& event : events) arguments.json() ? print_json(to_json(event)) : print_line(describe(event));
  for (const auto& memory : consolidate::global_proposals(store.db(), arguments.selected_project(store))) {
    const review::MemoryEvent proposal{.memory = memory, .what = "proposed for global"};
    arguments.json() ? print_json(to_json(proposal)) : print_line(describe(proposal));
  }
  if (events.empty() && !arguments.json()) say("Nothing to merge or retire.");
  return Exit::done;
}

const Registration consolidate_command([] {
  return Command{"consolidate",
                 Group::stages,
                 "Merge repeats, settle conflicts and retire what is stale",
                 "cm consolidate && cm publish",
                 {{"--dry-run", "Show the changes and make none"}},
                 consolidate_main};
});

Exit gc_main(const Arguments& arguments) {
  const bool dry = arguments.has("--dry-run");
  index::Store store(dry ? index::Access::rehearse : index::Access::write);
  const night::Sweep done = night::collect_garbage(store);
  if (arguments.json()) {
    print_json(Json::object({{"turns", done.turns},
                             {"records", done.records},
                             {"compressed", done.compressed},
                             {"bytes_before", done.bytes_before},
                             {"bytes_after", done.bytes_after}}));
  } else {
    const auto megabytes = [](std::int64_t bytes) { return static_cast<double>(bytes) / 1e6; };
    say("{} {} and {}, and {} {}: from {:.1f} MB to {:.1f} MB.", dry ? "Would drop" : "Dropped",
        count_of(done.turns, "old turn"), count_of(done.records, "old record"), dry ? "compress" : "compressed",
        count_of(done.compressed, "long turn"), megabytes(done.bytes_before), megabytes(done.bytes_after));
  }
  return Exit::done;
}

const Registration gc_command([] {
  return Command{"gc",
                 Group::set_up,
                 "Drop and compress old history, as the retention settings say",
                 "cm gc --dry-run",
                 {{"--dry-run", "Say what would go and change nothing"}},
                 gc_main};
});

}  // namespace
}  // namespace cm::cli
