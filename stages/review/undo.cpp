#include "stages/review/undo.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/git.h"
#include "index/memories.h"
#include "stages/gate/settle.h"
#include "stages/publish/edits.h"
#include "stages/review/by_hand.h"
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

std::vector<std::string_view> lines_outside_block(std::string_view bytes) {
  const std::vector<bool> in_block = text::block_lines(bytes);
  std::vector<std::string_view> lines;
  size_t at = 0;
  for (const auto line : split_lines(bytes)) {
    if (at >= in_block.size() || !in_block[at]) lines.push_back(line);
    ++at;
  }
  return lines;
}

// The file as it is now, with the person's own line back that a remedy reworded. Nothing if the run reworded none.
std::optional<std::string> with_own_line_back(const index::FileChange& change,
                                              const std::optional<std::string>& bytes) {
  if (!change.before || !change.after || !bytes) return std::nullopt;
  const auto was = lines_outside_block(*change.before);
  const auto became = lines_outside_block(*change.after);
  const auto [old_line, new_line] = std::ranges::mismatch(was, became);
  if (was.size() != became.size() || old_line == was.end()) return std::nullopt;
  const auto lines = lines_outside_block(*bytes);
  const auto found = std::ranges::find(lines, *new_line);
  if (found == lines.end())
    fail("the reworded line of {} has changed since, so nothing was undone", change.file.string());
  return std::string(*bytes).replace(static_cast<size_t>(found->data() - bytes->data()), found->size(), *old_line);
}

// The enrolled checkouts whose memories or files a run changed.
std::vector<index::Location> touched_by(index::Database& db, index::RowId run) {
  std::set<index::RowId> projects;
  for (const auto& change : index::row_changes_of(db, run)) {
    const Json& row = change.latest();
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

// The status that each memory had before the run changed it; nothing for one that the run added.
using Statuses = std::map<std::string, std::optional<index::Status>>;

Statuses statuses_before(const std::vector<index::RowChange>& changes) {
  Statuses before;
  std::map<std::string, std::optional<index::Status>> after;
  for (const auto& change : changes) {
    if (change.table != "memories") continue;
    before.emplace(change.row, from_name<index::Status>(change.before["status"].text()));
    after[change.row] = from_name<index::Status>(change.after["status"].text());
  }
  std::erase_if(before, [&](const auto& one) { return one.second == after[one.first]; });
  return before;
}

// What was said or seen stays so. The receipt of an edit is the edit's, and goes with it.
void revert_rows(index::Database& db, std::vector<index::RowChange> changes, const Statuses& before) {
  std::ranges::reverse(changes);
  for (const auto& change : changes) {
    const Json& row = change.latest();
    const auto memory = before.find(row["memory"].text());
    const bool is_of_new = memory != before.end() && !memory->second;
    if (change.table == "memories" && change.before.is_null()) continue;
    if (change.table == "evidence" && (is_of_new || row["turn"].integer() != 0)) continue;
    index::revert(db, change);
  }
}

// A run that only published leaves memories that the next would publish again.
void add_published_lines(index::Database& db, const std::vector<index::FileChange>& files, index::RowId project,
                         Statuses& statuses) {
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
    if (!before.contains(id)) statuses.emplace(id, std::nullopt);
  }
}

// Withdrawing a run's decisions does not take back what it learnt. That takes decisions of the undo's own, one kind at
// a time, since a line that goes to the inbox makes room for the one that it had replaced. Those that it decides on
// leave `before`; gives whether there were any.
bool decide_back(index::Store& store, const index::RunRecord& run, Statuses& before, index::Deed deed) {
  index::Database& db = store.db();
  std::map<index::RowId, std::vector<index::Decision>> decisions;
  for (const auto& [id, was] : before) {
    const auto memory = index::find_memory(db, id);
    if (!memory || index::was_decided_after(db, id, run.id)) continue;
    const auto other = index::find_memory(db, memory->standing.other);
    const bool was_active = was == index::Status::active;
    const bool is_due = deed == index::Deed::undo
                            ? (!was_active && memory->is_active()) ||
                                  (was == index::Status::pending && memory->status() == index::Status::forgotten)
                            : was_active && !memory->is_active() && !(other && other->is_active());
    if (is_due) decisions[memory->project].push_back({id, deed, 0, std::to_string(run.id)});
  }
  for (auto& [project, made] : decisions) {
    for (const auto& decision : made) before.erase(decision.memory);
    gate::decide(store, project, std::move(made));
  }
  return !decisions.empty();
}

void take_back(index::Store& store, const index::RunRecord& run, const std::vector<index::FileChange>& files,
               const std::vector<index::Location>& locations) {
  index::Database& db = store.db();
  const std::vector<index::RowChange> changes = index::row_changes_of(db, run.id);
  Statuses before = statuses_before(changes);
  revert_rows(db, changes, before);
  std::set<index::RowId> projects;
  for (const auto& change : changes) {
    const Json& row = change.latest();
    if (const auto memory = index::find_memory(db, row["memory"].text(change.row))) projects.insert(memory->project);
  }
  for (const index::RowId project : projects) gate::settle(store, project);
  // To undo an undo is to withdraw its decisions, and no more.
  if (run.undoes != 0 && std::ranges::count(changes, "decisions", &index::RowChange::table) > 0) return;
  if (changes.empty()) {
    for (const auto& location : locations) add_published_lines(db, files, location.project.id, before);
  }
  // A line that leaves may make room for a runner-up of the same night.
  while (decide_back(store, run, before, index::Deed::undo)) {
  }
  decide_back(store, run, before, index::Deed::restore);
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
  const std::vector<index::RowChange> rows = index::row_changes_of(db, id);
  if (std::ranges::count(rows, "guards", &index::RowChange::table) > 0) require_person(store);
  for (const auto& [memory, status] : statuses_before(rows)) require_person_if_guarded(store, memory);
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
    } else if (block_in(change.before).says_same_as(block_in(change.after)) && rows.empty()) {
      fail("{} has changed since run {}, so nothing was undone; `cm log {}` shows what that run did to it",
           change.file.string(), undone.run.id, undone.run.id);
    } else if (auto mended = with_own_line_back(change, bytes)) {
      undone.restored.push_back({change.file, bytes, std::move(mended)});
    }
  }
  const std::vector<index::Location> locations = touched_by(db, undone.run.id);
  for (const auto& location : locations) publish::absorb_all_edits(store, location);

  const index::Run run(db, fmt::format("undo {}", undone.run.id), index::Run::Entries::logged);
  // Files first: if this is killed, the run is not yet marked, and undoing it again finishes the job.
  for (const auto& change : undone.restored) restore(store, change, locations);
  index::Transaction transaction(db);
  take_back(store, undone.run, files, locations);
  index::mark_undone(db, undone.run.id, index::begin_current_run(db));
  transaction.commit();

  for (const auto& location : locations)
    std::ranges::move(publish::publish(store, location), std::back_inserter(undone.publications));
  return undone;
}

}  // namespace cm::review
