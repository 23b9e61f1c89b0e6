#include "stages/review/undo.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/git.h"
#include "index/memories.h"
#include "stages/gate/admission.h"
#include "stages/publish/edits.h"
#include "stages/review/history.h"

namespace cm::review {
namespace {

// One for each file, from how the run found it to how it left it.
std::vector<index::FileChange> net_changes(index::Database& db, index::RowId run) {
  std::vector<index::FileChange> changes;
  for (auto& change : index::file_changes_of(db, run)) {
    const auto earlier = std::ranges::find(changes, change.file, &index::FileChange::file);
    if (earlier == changes.end()) {
      changes.push_back(std::move(change));
    } else {
      earlier->after = std::move(change.after);
    }
  }
  return changes;
}

text::Block block_in(const std::optional<std::string>& bytes) {
  return text::try_find_block(bytes).value_or(text::Block());
}

// The enrolled checkouts whose memories or files a run changed.
std::vector<index::Location> touched_by(index::Database& db, index::RowId run) {
  std::set<index::RowId> projects;
  for (const auto& change : index::row_changes_of(db, run)) {
    const Json& row = change.after.is_null() ? change.before : change.after;
    const auto memory = index::find_memory(db, row["memory"].text());
    projects.insert(memory ? memory->project : row["project"].integer());
  }
  const std::vector<index::FileChange> files = index::file_changes_of(db, run);
  std::vector<index::Location> locations = index::enrolled_locations(db);
  std::erase_if(locations, [&](const index::Location& location) {
    return !projects.contains(location.project.id) &&
           std::ranges::none_of(files, [&](const auto& change) { return is_within(change.file, location.checkout); });
  });
  return locations;
}

void revert_rows(index::Database& db, index::RowId run) {
  std::vector<index::RowChange> changes = index::row_changes_of(db, run);
  std::set<std::string> learnt;
  std::map<std::string, std::string> status_before;
  for (const auto& change : changes) {
    if (change.table != "memories") continue;
    if (change.before.is_null()) learnt.insert(change.row);
    if (change.before["status"] != change.after["status"])
      status_before.emplace(change.row, change.before["status"].text());
  }
  std::ranges::reverse(changes);
  for (const auto& change : changes) {
    const bool is_of_learnt = (change.table == "memories" && learnt.contains(change.row)) ||
                              (change.table == "evidence" && learnt.contains(change.after["memory"].text()));
    if (!is_of_learnt) index::revert(db, change);
  }
  for (const auto& [id, status] : status_before) {
    auto memory = index::find_memory(db, id);
    if (!memory) continue;
    if (learnt.contains(id)) {
      index::change_status(db, *memory, index::Status::forgotten, fmt::format("run {} was undone", run));
    } else if (memory->status == index::Status::active) {
      // A person wants it back, so the next night must not retire it for the same reason.
      memory->reviewed = true;
      index::change_status(db, *memory, index::Status::active, fmt::format("restored when run {} was undone", run));
    }
  }
}

// A run that only published leaves memories that the next would publish again.
void pool_added_lines(index::Database& db, const index::RunRecord& run, const std::vector<index::FileChange>& files,
                      index::RowId project) {
  std::set<std::string> before;
  std::set<std::string> after;
  for (const auto& change : files) {
    for (const auto& [bytes, ids] : {std::pair{&change.before, &before}, {&change.after, &after}}) {
      text::Block block = block_in(*bytes);
      publish::identify_items(db, project, block);
      for (const auto& item : block.items) ids->insert(item.id);
    }
  }
  for (const auto& id : after) {
    auto memory = before.contains(id) ? std::nullopt : index::find_memory(db, id);
    if (!memory || memory->status != index::Status::active) continue;
    memory->held = true;
    index::change_status(db, *memory, index::Status::pending,
                         fmt::format("{}run {}, which published it, was undone", gate::taken_out, run.id));
  }
}

// The snapshot follows the file, or the lines that come and go here would pass for a person's edits.
void restore(index::Store& store, const index::FileChange& change, const std::vector<index::Location>& locations) {
  index::Database& db = store.db();
  text::Block block = block_in(change.after);
  for (const auto& location : locations) {
    for (const Path& checkout : {location.checkout, Path()}) {
      publish::Snapshot known = publish::snapshot_of(db, checkout, change.file);
      if (known.is_first_sight) continue;
      publish::identify_items(db, location.project.id, block);
      known.intended = block;
      publish::save_snapshot(db, known);
    }
  }
  if (!swap_file(change.file, change.before, change.after)) fail("{} changed during the undo", change.file.string());
  index::log_file_change(db, change);
}

}  // namespace

index::RowId run_to_undo(index::Database& db, const std::optional<index::Location>& selection) {
  for (const auto& run : index::list_runs(db)) {
    if (run.undone_by == 0 && run.undoes == 0 && (!selection || concerns(db, run, *selection))) return run.id;
  }
  fail("there is nothing to undo");
}

Undone undo(index::Store& store, index::RowId id) {
  index::Database& db = store.db();
  const auto record = index::find_run(db, id);
  if (!record) fail("there is no run {}; `cm log` lists them", id);
  if (record->undone_by != 0) fail("run {} was already undone by run {}", id, record->undone_by);
  Undone undone{.run = *record};
  const std::vector<index::FileChange> files = net_changes(db, undone.run.id);
  for (const auto& change : files) {
    const auto bytes = read_if_exists(change.file);
    if (bytes == change.before) continue;
    const auto checkout = Checkout::containing(change.file.parent_path());
    if (const auto operation = checkout ? checkout->operation_in_progress() : std::nullopt) {
      fail("a {} is under way in {}, so nothing was undone", *operation, checkout->root.string());
    }
    if (bytes == change.after) {
      undone.restored.push_back({change.file, change.after, change.before});
    } else if (block_in(change.before).says_same_as(block_in(change.after)) &&
               index::row_changes_of(db, undone.run.id).empty()) {
      fail("{} has changed since run {}, so nothing was undone; `cm log {}` shows what that run did to it",
           change.file.string(), undone.run.id, undone.run.id);
    }
  }
  const std::vector<index::Location> locations = touched_by(db, undone.run.id);
  for (const auto& location : locations) publish::absorb_all_edits(store, location);

  const index::Run run(db, fmt::format("undo {}", undone.run.id), index::Run::Entries::logged);
  // Files first: if this is killed, the run is not yet marked, and undoing it again finishes the job.
  for (const auto& change : undone.restored) restore(store, change, locations);
  index::Transaction transaction(db);
  revert_rows(db, undone.run.id);
  for (const auto& location : locations) pool_added_lines(db, undone.run, files, location.project.id);
  index::mark_undone(db, undone.run.id, index::begin_current_run(db));
  transaction.commit();

  for (const auto& location : locations)
    std::ranges::move(publish::publish(store, location), std::back_inserter(undone.publications));
  return undone;
}

}  // namespace cm::review
