#include "index/record_json.h"
#include "stages/maintain/purge.h"
#include "stages/review/by_hand.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm {
namespace {

Exit purge(Store& store, const Arguments& arguments) {
  const Purge done = purge_memory_or_text(store, arguments.selected_project(store), arguments.text("WHAT"));
  if (arguments.json()) {
    print_json(Json::object({{"id", text_or_null(done.memory)}, {"purged_rows", done.rows}}));
  } else if (done.rows == 0) {
    say("The store does not hold that text.");
  } else {
    say("Purged {} from {} and every backup. The agents' own transcripts and git's history still have it.",
        done.memory.empty() ? "the text" : done.memory, count_of(done.rows, "row"));
  }
  return Exit::done;
}

Exit run(const Arguments& arguments) {
  Store store(Access::write);
  const Location location = arguments.location(store);
  const Run run(store.db(), "forget");
  absorb_all_edits(store, location);
  if (arguments.has("--purge")) return purge(store, arguments);
  Memory memory = resolve_memory(store.db(), arguments.selected_project(store), arguments.text("WHAT"));
  forget(store, memory);
  arguments.json() ? print_json(memory_json(store.db(), memory)) : say("Forgot {}: {}", memory.id, memory.value);
  return print_publications(publish(store, reach_of(store, memory, location)), arguments.json());
}

const Registration registration([] {
  return Command{"forget",
                 Group::by_hand,
                 "Take a memory out, and never learn it again from old conversations",
                 "cm forget pnpm\ncm forget --purge 'the staging password is hunter2'",
                 {{"WHAT...", "A memory's id, or some of its words"},
                  {"--purge", "Erase the memory, or any text, from the store and its backups. This cannot be undone"}},
                 run};
});

}  // namespace
}  // namespace cm
