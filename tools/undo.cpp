#include "stages/review/undo.h"
#include "base/diff.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Exit undo_main(const Arguments& arguments) {
  index::Store store(index::Access::write);
  const index::RowId id =
      arguments.has("RUN") ? arguments.count("RUN", 0) : review::run_to_undo(store.db(), arguments.selection(store));
  const review::Undone undone = review::undo(store, id);
  Strings files;
  for (const auto& change : undone.restored) {
    files.push_back(change.file);
    if (!arguments.json()) print_diff(unified_diff(short_path(change.file), change.before, change.after));
  }
  const Exit exit = print_publications(undone.publications, arguments.json());
  if (arguments.json()) {
    print_json(Json::object({{"undone", id}, {"command", undone.run.command}, {"restored", files}}));
  } else {
    say("Undid run {} ({}, {}).", id, undone.run.command, format_time(undone.run.time));
  }
  return exit;
}

const Registration undo_command([] {
  return Command{"undo",
                 Group::by_hand,
                 "Take back a run, in the store and in the files",
                 "cm undo\ncm undo 12",
                 {{"[RUN]", "Its number in `cm log`; the project's last run if left out"}},
                 undo_main};
});

}  // namespace
}  // namespace cm::cli
