#include "index/turn_revisions.h"

#include "text/quote.h"

namespace cm::index {
namespace {

void dream_again(Database& db, const Turn& turn) {
  db.execute("UPDATE sources SET extractor = 0 WHERE id = ?", turn.source);
}

// Those whose quote is not in `text`. One that a person has decided on stays as a receipt, and proves nothing.
void withdraw_sightings(Database& db, const Turn& turn, std::string_view text = {}) {
  const auto sightings =
      db.query("SELECT id, quote FROM evidence WHERE source = ? AND turn = ?", turn.source, turn.id).all([](Rows& row) {
        return std::pair{row.integer(), row.text()};
      });
  for (const auto& [id, quote] : sightings) {
    if (!text.empty() && text::find_quote(text, quote)) continue;
    db.execute("DELETE FROM evidence WHERE id = ? AND memory NOT IN (SELECT memory FROM decisions)", id);
    db.execute("UPDATE evidence SET grade = 'guess', confidence = 0, supersedes = '[]', contradicts = '' WHERE id = ?",
               id);
  }
  dream_again(db, turn);
}

}  // namespace

// Deleting a turn is taken for a privacy purge, which erases the ideas that cite it and has a model read again.
void discard_turn(Database& db, const Turn& turn) {
  withdraw_sightings(db, turn);
  db.execute("DELETE FROM routine_evidence WHERE turn = ?", turn.id);
  const bool is_cited = db.integer(R"(SELECT 1 FROM evidence WHERE source = ?1 AND turn = ?2
                                      UNION SELECT 1 FROM idea_evidence WHERE turn = ?2)",
                                   turn.source, turn.id) != 0;
  if (is_cited) {
    db.execute("UPDATE turns SET kind = 'brief', origin = 'agent' WHERE id = ?", turn.id);
    db.execute("UPDATE evidence SET origin = 'agent' WHERE source = ? AND turn = ?", turn.source, turn.id);
    return;
  }
  db.execute_script("CREATE TEMP TABLE IF NOT EXISTS progress_kept AS SELECT * FROM model_progress WHERE false");
  db.execute("INSERT INTO progress_kept SELECT * FROM model_progress WHERE source = ?", turn.source);
  db.execute("DELETE FROM turns WHERE id = ?", turn.id);
  db.execute_script("INSERT OR IGNORE INTO model_progress SELECT * FROM progress_kept; DELETE FROM progress_kept");
}

void attribute_turn(Database& db, const Turn& turn, Origin origin) {
  if (turn.origin == origin) return;
  db.execute("UPDATE turns SET origin = ? WHERE id = ?", origin, turn.id);
  db.execute("UPDATE evidence SET origin = ? WHERE source = ? AND turn = ? AND origin = ?", origin, turn.source,
             turn.id, turn.origin);
  dream_again(db, turn);
}

void narrow_turn(Database& db, const Turn& turn, std::string_view text, std::string_view detail) {
  db.execute("UPDATE turns SET text = ?, detail = ? WHERE id = ?", text, detail, turn.id);
  db.execute("DELETE FROM search_sources");  // which has the index built again
  withdraw_sightings(db, turn, text);
}

void rewind_turn(Database& db, const Turn& turn, bool is_rewound) {
  if (turn.is_rewound() == is_rewound) return;
  db.execute("UPDATE turns SET outcome = ? WHERE id = ?", is_rewound ? Outcome::rewound : Outcome::none, turn.id);
  is_rewound ? withdraw_sightings(db, turn) : dream_again(db, turn);
}

void move_receipts(Database& db, const Turn& from, const Turn& to) {
  db.execute(R"(UPDATE evidence SET source = ?1, turn = ?2, line = ?3, file = (SELECT file FROM sources WHERE id = ?1)
                WHERE source = ?4 AND turn = ?5
                AND memory NOT IN (SELECT memory FROM evidence WHERE source = ?1 AND turn = ?2))",
             to.source, to.id, to.line, from.source, from.id);
  db.execute("UPDATE OR IGNORE routine_evidence SET turn = ? WHERE turn = ?", to.id, from.id);
  db.execute("DELETE FROM evidence WHERE source = ? AND turn = ?", from.source, from.id);
}

void set_fingerprint(Database& db, const Turn& turn, std::int64_t fingerprint) {
  db.execute("UPDATE OR IGNORE turns SET fingerprint = ? WHERE id = ?", fingerprint, turn.id);
}

}  // namespace cm::index
