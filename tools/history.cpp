// What runs have changed, and taking that back.
#include "stages/review/history.h"
#include "base/error.h"
#include "stages/review/undo.h"
#include "tools/cli/command.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

void print_run(index::Database& db, const index::RunRecord& run, bool in_full) {
  const std::vector<review::MemoryEvent> events = review::events_of_run(db, run);
  const std::vector<index::FileChange> files = index::file_changes_of(db, run.id);
  Strings parts;
  if (!events.empty()) parts.push_back(review::tally(events));
  for (const auto& change : files) parts.push_back("wrote " + short_path(change.file));
  if (run.undone_by != 0) parts.push_back(fmt::format("undone by run {}", run.undone_by));
  say("{:>4}  {}  {}{}", run.id, format_time(run.time), review::title_of(db, run),
      parts.empty() ? "" : " (" + join(parts, "; ") + ")");
  if (!in_full) return;
  for (const auto& event : events) print_line(describe(event));
  for (const auto& change : files) print_diff(diff_of(change));
}

Exit log_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  std::vector<index::RunRecord> runs;
  const auto limit = static_cast<size_t>(arguments.count("--limit", 20));
  bool is_cut = false;
  if (arguments.has("RUN")) {
    const auto found = index::find_run(store.db(), arguments.count("RUN", 0));
    if (!found) fail("there is no run {}; `cm log` lists them", arguments.text("RUN"));
    runs.push_back(*found);
  } else {
    runs = review::runs_of(store.db(), arguments.selection(store), limit + 1);
    is_cut = runs.size() > limit;
    if (is_cut) runs.pop_back();
  }
  for (const auto& found : runs) {
    arguments.json() ? print_json(review::to_json(store.db(), found))
                     : print_run(store.db(), found, arguments.has("RUN"));
  }
  if (arguments.json()) return Exit::done;
  if (runs.empty() && !is_cut) say("No run has changed anything yet.");
  if (is_cut) say("There are older runs; `--limit N` shows more.");
  return Exit::done;
}

const Registration log_command([] {
  return Command{"log",
                 Group::by_hand,
                 "List the runs that changed something, or show one",
                 "cm log\ncm log 12",
                 {{"[RUN]", "Show this run's changes and diffs"}, {"--limit", "At most this many runs (20)", "N"}},
                 log_main};
});

Exit undo_main(const Arguments& arguments) {
  index::Store store(index::Access::write);
  const index::RowId id =
      arguments.has("RUN") ? arguments.count("RUN", 0) : review::run_to_undo(store.db(), arguments.selection(store));
  const std::string title = review::title_of(store.db(), index::find_run(store.db(), id).value_or(index::RunRecord()));
  const review::Undone undone = review::undo(store, id);
  Strings files;
  for (const auto& change : undone.restored) {
    files.push_back(change.file);
    if (!arguments.json()) print_diff(diff_of(change));
  }
  const Exit exit = print_publications(undone.publications, arguments.json());
  if (arguments.json()) {
    print_json(Json::object({{"undone", id}, {"command", undone.run.command}, {"restored", files}}));
  } else {
    say("Undid run {} of {}: {}", id, format_time(undone.run.time), title);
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
