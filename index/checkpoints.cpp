#include "index/checkpoints.h"

namespace cm::index {
namespace {

Checkpoint read_checkpoint(Rows& row) {
  Checkpoint checkpoint{row.integer(), row.text(), row.text(), row.text(), row.integer()};
  const Json body = row.json();
  checkpoint.goal = body["goal"].text();
  checkpoint.note = body["note"].text();
  checkpoint.decisions = body["decisions"].texts();
  checkpoint.files = body["files"].texts();
  checkpoint.unfinished = body["unfinished"].texts();
  return checkpoint;
}

}  // namespace

Json to_json(const Checkpoint& checkpoint) {
  return Json::object({{"name", checkpoint.name},
                       {"source", checkpoint.source},
                       {"branch", checkpoint.branch},
                       {"time", format_time(checkpoint.time)},
                       {"goal", checkpoint.goal},
                       {"note", checkpoint.note},
                       {"decisions", checkpoint.decisions},
                       {"files", checkpoint.files},
                       {"unfinished", checkpoint.unfinished}});
}

void save_checkpoint(Database& db, const Checkpoint& checkpoint) {
  Transaction transaction(db);
  db.execute("DELETE FROM checkpoints WHERE name = source AND time < ?", checkpoint.time - 30 * one_day);
  db.execute("INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?, ?)", checkpoint.project, checkpoint.name,
             checkpoint.source, checkpoint.branch, checkpoint.time, to_json(checkpoint));
  transaction.commit();
}

std::optional<Checkpoint> find_checkpoint(Database& db, RowId project, std::string_view name) {
  return db.query("SELECT * FROM checkpoints WHERE project = ? AND name = ?", project, name).first(read_checkpoint);
}

std::optional<Checkpoint> latest_checkpoint(Database& db, RowId project, std::string_view branch) {
  return db
      .query("SELECT * FROM checkpoints WHERE project = ? AND branch = ? ORDER BY time DESC LIMIT 1", project, branch)
      .first(read_checkpoint);
}

std::vector<Checkpoint> list_checkpoints(Database& db, std::optional<RowId> project) {
  return db.query("SELECT * FROM checkpoints WHERE ? OR project = ? ORDER BY time DESC", !project, project.value_or(0))
      .all(read_checkpoint);
}

void remove_checkpoint(Database& db, const Checkpoint& checkpoint) {
  db.execute("DELETE FROM checkpoints WHERE project = ? AND name = ?", checkpoint.project, checkpoint.name);
}

void save_working_note(Database& db, RowId project, const WorkingNote& note) {
  Transaction transaction(db);
  db.execute("INSERT OR REPLACE INTO working_notes VALUES (?, ?, ?, ?, ?)", project, note.space, note.key, note.value,
             note.expires);
  db.execute("DELETE FROM working_notes WHERE expires <= ? OR value = ''", now());
  transaction.commit();
}

std::vector<WorkingNote> working_notes(Database& db, RowId project, std::string_view space) {
  return db
      .query(R"(SELECT namespace, key, value, expires FROM working_notes
                WHERE project = ? AND namespace = ? AND expires > ? ORDER BY key)",
             project, space, now())
      .all([](Rows& row) { return WorkingNote{row.text(), row.text(), row.text(), row.integer()}; });
}

}  // namespace cm::index
