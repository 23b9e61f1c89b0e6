#include <algorithm>

#include "index/embeddings/turn_vectors.h"
#include "stages/consolidate/consolidate.h"
#include "stages/consolidate/global_proposals.h"
#include "stages/gate/topic_meaning.h"
#include "stages/review/history.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm {
namespace {

Exit run(const Arguments& arguments) {
  Store store(arguments.has("--dry-run") ? Access::rehearse : Access::write);
  const auto selection = arguments.selection(store);
  const Run run(store.db(), "consolidate");
  const Strings notes = absorb_all_edits(store, selection);
  consolidate(store, selection);
  embed_new_turns(store, arguments.selected_project(store));
  embed_new_sections(store);
  const std::vector<MemoryEvent> events = events_of_run(store.db(), {.id = run.id()});
  if (!arguments.json()) std::ranges::for_each(notes, print_line);
  for (const auto& event : events) arguments.json() ? print_json(to_json(event)) : print_line(describe(event));
  for (const auto& memory : global_proposals(store.db(), arguments.selected_project(store))) {
    const MemoryEvent proposal{.memory = memory, .what = "proposed for global"};
    arguments.json() ? print_json(to_json(proposal)) : print_line(describe(proposal));
  }
  if (events.empty() && !arguments.json()) say("Nothing to merge or retire.");
  return Exit::done;
}

const Registration registration([] {
  return Command{"consolidate",
                 Group::stages,
                 "Merge repeats, settle conflicts and retire what is stale",
                 "cm consolidate && cm publish",
                 {{"--dry-run", "Show the changes and make none"}},
                 run};
});

}  // namespace
}  // namespace cm
