#include "stages/review/by_hand.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm {
namespace {

Exit run(const Arguments& arguments) {
  Store store(Access::write);
  const Location location = arguments.location(store);
  const Run run(store.db(), "forget");
  absorb_all_edits(store, location);
  Memory memory = resolve_memory(store.db(), arguments.selected_project(store), arguments.text("WHAT"));
  forget(store, memory);
  arguments.json() ? print_json(memory_json(store.db(), memory)) : say("Forgot {}: {}", memory.id, memory.value);
  return print_publications(publish(store, reach_of(store, memory, location)), arguments.json());
}

const Registration registration([] {
  return Command{"forget",
                 Group::by_hand,
                 "Take a memory out, and never learn it again from old conversations",
                 "cm forget pnpm",
                 {{"WHAT...", "A memory's id, or some of its words"}},
                 run};
});

}  // namespace
}  // namespace cm
