#include "index/working_notes.h"

namespace cm {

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

}  // namespace cm
