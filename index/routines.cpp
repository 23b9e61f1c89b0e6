#include "index/routines.h"

#include "base/hash.h"
#include "base/unicode.h"

namespace cm::index {
namespace {

Evidence read_request(Rows& row) {
  return {row.text(), row.named<Origin>(), row.text(), row.integer(), row.text(), row.integer(), row.integer()};
}

}  // namespace

std::string save_model_routine(Database& db, const Routine& routine) {
  Transaction transaction(db);
  const Strings known =
      db.query("SELECT id FROM routines WHERE project = ?1 AND (id = ?2 OR name = ?3 COLLATE NOCASE) ORDER BY id != ?2",
               routine.project, routine.id, routine.name)
          .texts();
  std::string id =
      known.empty() ? hash_hex(fmt::format("routine\n{}\n{}", routine.project, fold(routine.name)), 8) : known.front();
  db.execute("INSERT OR IGNORE INTO routines VALUES (?, ?, ?, ?)", id, routine.project, routine.name, routine.text);
  for (const Evidence& piece : routine.evidence) {
    db.execute("INSERT OR IGNORE INTO routine_evidence SELECT ?, id, ? FROM turns WHERE id = ?", id, piece.quote,
               piece.turn);
  }
  // No purge would reach one that rests on no turn.
  db.execute("DELETE FROM routines WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM routine_evidence WHERE routine = ?1)",
             id);
  transaction.commit();
  return id;
}

std::vector<Routine> model_routines(Database& db, RowId project) {
  auto routines = db.query("SELECT * FROM routines WHERE project = ? ORDER BY rowid", project).all([](Rows& row) {
    return Routine{.id = row.text(), .project = row.integer(), .name = row.text(), .text = row.text()};
  });
  for (Routine& routine : routines) {
    routine.evidence = db.query(R"(SELECT s.id, t.origin, s.file, t.line, e.quote, t.time, t.id
                                   FROM routine_evidence e JOIN turns t ON t.id = e.turn JOIN sources s ON s.id = t.source
                                   WHERE e.routine = ? ORDER BY t.time, t.id)",
                                routine.id)
                           .all(read_request);
  }
  return routines;
}

std::vector<Evidence> prompts_unread_by_model(Database& db, RowId project, std::int64_t most) {
  // The limit on sources keeps years of older turns unopened.
  const std::string sql = fmt::format(R"(
    SELECT * FROM (
      SELECT s.id, t.origin, s.file, t.line, t.text, t.time, t.id AS turn
      FROM (SELECT id, file FROM sources WHERE project = ?1 AND parent = '' AND {} ORDER BY ended DESC LIMIT ?2) s
        LEFT JOIN model_progress p ON p.source = s.id
        CROSS JOIN turns t ON t.source = s.id AND t.id > coalesce(p.read_to, 0)
      WHERE t.kind = 'prompt' AND t.origin = 'person' AND length(t.text) <= 1500 ORDER BY t.time DESC LIMIT ?2)
    ORDER BY time, turn)",
                                      is_conversation_sql);
  return db.query(sql, project, most).all(read_request);
}

Strings successful_commands_after(Database& db, const Evidence& request) {
  Strings commands;
  Rows rows = db.query(R"(SELECT kind, text FROM turns WHERE source = ? AND id > ?
                          AND (kind = 'prompt' OR kind = 'command' AND outcome = 'ok') ORDER BY id)",
                       request.source, request.turn);
  while (rows.next() && rows.named<TurnKind>() == TurnKind::command) commands.push_back(rows.text());
  return commands;
}

void close_routine(Database& db, const Routine& routine) {
  db.execute(R"(INSERT OR IGNORE INTO closed_routines
                SELECT ?, ?, json_group_array(fingerprint) FROM turns WHERE id IN (SELECT value FROM json_each(?)))",
             routine.id, routine.project,
             Json::array_of(routine.evidence, [](const Evidence& piece) { return Json(piece.turn); }));
}

std::vector<ClosedRoutine> closed_routines(Database& db, RowId project) {
  std::vector<ClosedRoutine> closed;
  for (const auto& id : db.query("SELECT id FROM closed_routines WHERE project = ?", project).texts()) {
    closed.push_back({.id = id});
    Rows turns = db.query(R"(SELECT t.id FROM closed_routines c, json_each(c.fingerprints) f
                             JOIN turns t ON t.fingerprint = f.value WHERE c.id = ?)",
                          id);
    while (turns.next()) closed.back().turns.insert(turns.integer());
  }
  return closed;
}

}  // namespace cm::index
