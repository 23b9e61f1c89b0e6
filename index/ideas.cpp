#include "index/ideas.h"

namespace cm {

void save_idea(Database& db, const Idea& idea) {
  db.execute(R"(INSERT INTO ideas VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                ON CONFLICT DO UPDATE SET title = ?3, angle = ?4, status = ?5)",
             idea.id, idea.project, idea.title, idea.angle, idea.status, idea.added);
}

std::vector<Idea> list_ideas(Database& db, std::optional<RowId> project) {
  return db.query("SELECT * FROM ideas WHERE ? OR project = ? ORDER BY rowid", !project, project.value_or(0))
      .all([](Rows& row) {
        return Idea{row.text(), row.integer(), row.text(), row.text(), row.named<Status>(), row.integer()};
      });
}

}  // namespace cm
