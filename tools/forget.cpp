#include "index/record_json.h"
#include "stages/review/by_hand.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"
#include "tools/maintain/purge.h"

namespace cm::cli {
namespace {

Exit purge(index::Store& store, const Arguments& arguments) {
  const maintain::Purge done =
      maintain::purge_memory_or_text(store, arguments.selected_project(store), arguments.text("WHAT"));
  if (arguments.json()) {
    print_json(Json::object({{"id", index::text_or_null(done.memory)}, {"purged_rows", done.rows}}));
  } else if (done.rows == 0) {
    say("The store does not hold that text.");
  } else {
    say("Purged {} from {} and every backup. The agents' own transcripts and git's history still have it.",
        done.memory.empty() ? "the text" : done.memory, count_of(done.rows, "row"));
  }
  return Exit::done;
}

Exit forget_main(const Arguments& arguments) {
  index::Store store(index::Access::write);
  const index::Location location = arguments.location(store);
  const index::Run run(store.db(), "forget");
  publish::absorb_all_edits(store, location);
  if (arguments.has("--purge")) return purge(store, arguments);
  index::Memory memory = review::resolve_memory(store.db(), arguments.selected_project(store), arguments.text("WHAT"));
  review::forget(store, memory);
  arguments.json() ? print_json(memory_json(store.db(), memory)) : say("Forgot {}: {}", memory.id, memory.value);
  return print_publications(publish::publish(store, review::reach_of(store, memory, location)), arguments.json());
}

const Registration forget_command([] {
  return Command{"forget",
                 Group::by_hand,
                 "Take a memory out, and never learn it again from old conversations",
                 "cm forget pnpm\ncm forget --purge 'the staging password is hunter2'",
                 {{"WHAT...", "A memory's id, or some of its words"},
                  {"--purge", "Erase the memory, or any text, from the store and its backups. This cannot be undone"}},
                 forget_main};
});

}  // namespace
}  // namespace cm::cli
