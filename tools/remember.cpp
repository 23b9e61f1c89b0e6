#include "stages/maintain/backups.h"
#include "stages/review/history.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"
#include "tools/cli/remembrance.h"

namespace cm {
namespace {

Exit run(const Arguments& arguments) {
  const Remembrance request = remembrance_from(arguments);
  Store store(Access::write);
  const Location location = arguments.location(store);
  const Run run(store.db(), "remember");
  absorb_all_edits(store, location);
  const Admitted admitted = remember(store, location, request);
  const Exit verdict = print_admitted(admitted, arguments.json());
  for (const auto& event : events_of_run(store.db(), {.id = run.id()})) {
    if (event.memory.id != admitted.memory.id && !arguments.json()) print_line(describe(event));
  }
  if (admitted.fate != Fate::active) {
    back_up_if_due(store);
    return verdict;
  }
  return publish_change(store, reach_of(store, admitted.memory, location), arguments.json());
}

const Registration registration([] {
  return Command{"remember",
                 Group::by_hand,
                 "Add a memory, through the gate",
                 "cm remember \"Use pnpm, never npm.\"",
                 with_remembrance_options({{"TEXT...", "The line to publish"}}),
                 run};
});

}  // namespace
}  // namespace cm
