#include "index/guards.h"

namespace cm::index {

void save_guard(Database& db, const Guard& guard) {
  db.execute("INSERT OR REPLACE INTO guards VALUES (?, ?, ?, ?)", guard.project, guard.command,
             guard.memory.empty() ? guard.rule : "", guard.memory);
}

std::vector<Guard> list_guards(Database& db, std::optional<RowId> project) {
  return db
      .query(R"(SELECT g.project, command, coalesce(value, rule), memory FROM guards g LEFT JOIN memories ON id = memory
                WHERE (? OR g.project IN (0, ?)) AND (memory = '' OR status = 'active'))",
             !project, project.value_or(0))
      .all([](Rows& row) { return Guard{row.integer(), row.text(), row.text(), row.text()}; });
}

void remove_guard(Database& db, const Guard& guard) {
  db.execute("DELETE FROM guards WHERE project = ? AND command = ?", guard.project, guard.command);
}

}  // namespace cm::index
