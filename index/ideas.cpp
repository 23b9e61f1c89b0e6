#include "index/ideas.h"

#include "base/hash.h"
#include "base/unicode.h"

namespace cm::index {

std::string idea_id(const Project& project, std::string_view title) {
  return hash_hex("idea\n" + project.root.string() + "\n" + fold(title), 8);
}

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

void save_grounds(Database& db, std::string_view idea, const Grounds& grounds) {
  db.execute("INSERT OR REPLACE INTO mined_ideas VALUES (?, ?)", idea, grounds.score);
  db.execute("DELETE FROM idea_evidence WHERE idea = ?", idea);
  for (const auto& piece : grounds.evidence) {
    db.execute("INSERT INTO idea_evidence VALUES (?, ?, ?, ?, ?, ?, ?, ?)", idea, piece.source, piece.origin,
               piece.file, piece.line, piece.quote, piece.time, piece.turn);
  }
}

std::optional<Grounds> grounds_of(Database& db, std::string_view idea) {
  auto grounds = db.query("SELECT score FROM mined_ideas WHERE idea = ?", idea).first([](Rows& row) {
    return Grounds{.score = row.number()};
  });
  if (!grounds) return std::nullopt;
  grounds->evidence =
      db.query("SELECT source, origin, file, line, quote, time, turn FROM idea_evidence WHERE idea = ? ORDER BY rowid",
               idea)
          .all([](Rows& row) {
            return Evidence{row.text(), row.named<Origin>(), row.text(),   row.integer(),
                            row.text(), row.integer(),       row.integer()};
          });
  return grounds;
}

Strings draft_chunks(Database& db, RowId project, std::string_view slug) {
  return db.query("SELECT text FROM draft_chunks WHERE project = ? AND slug = ? ORDER BY number", project, slug)
      .texts();
}

void save_draft_chunks(Database& db, RowId project, std::string_view slug, const Strings& chunks) {
  Transaction transaction(db);
  db.execute("DELETE FROM draft_chunks WHERE project = ? AND slug = ?", project, slug);
  for (size_t index = 0; index < chunks.size(); ++index) {
    db.execute("INSERT INTO draft_chunks VALUES (?, ?, ?, ?)", project, slug, index + 1, chunks[index]);
  }
  transaction.commit();
}

}  // namespace cm::index
