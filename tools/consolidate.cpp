#include <algorithm>

#include "index/embeddings/turn_vectors.h"
#include "stages/consolidate/consolidate.h"
#include "stages/consolidate/global_proposals.h"
#include "stages/gate/topic_meaning.h"
#include "stages/review/history.h"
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

}  // namespace
}  // namespace cm::cli
