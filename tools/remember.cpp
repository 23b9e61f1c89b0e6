#include "index/backups.h"
#include "stages/review/history.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Exit remember_main(const Arguments& arguments) {
  const review::Remembrance request = remembrance_from(arguments);
  index::Store store(index::Access::write);
  const index::Location location = arguments.location(store);
  const index::Run run(store.db(), "remember");
  publish::absorb_all_edits(store, location);
  const gate::Admitted admitted = review::remember(store, location, request);
  const Exit verdict = print_admitted(admitted, arguments.json());
  for (const auto& event : review::events_of_run(store.db(), {.id = run.id()})) {
    if (event.memory.id != admitted.memory.id && !arguments.json()) print_line(describe(event));
  }
  if (admitted.fate != gate::Fate::active) {
    index::back_up_if_due(store);
    return verdict;
  }
  return publish_change(store, review::reach_of(store, admitted.memory, location), arguments.json());
}

const Registration remember_command([] {
  return Command{"remember",
                 Group::by_hand,
                 "Add a memory, through the gate",
                 "cm remember \"Use pnpm, never npm.\"",
                 with_remembrance_options({{"TEXT...", "The line to publish"}}),
                 remember_main};
});

}  // namespace
}  // namespace cm::cli
