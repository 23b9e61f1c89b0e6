#include "index/routines.h"

#include "base/hash.h"
#include "base/unicode.h"

namespace cm::index {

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
                           .all([](Rows& row) {
                             return Evidence{row.text(), row.named<Origin>(), row.text(),   row.integer(),
                                             row.text(), row.integer(),       row.integer()};
                           });
  }
  return routines;
}

}  // namespace cm::index
