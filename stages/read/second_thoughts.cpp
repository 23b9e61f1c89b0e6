#include "stages/read/second_thoughts.h"

#include <algorithm>
#include <limits>
#include <set>

#include "agents/bundle.h"
#include "index/sources.h"
#include "stages/read/templates.h"
#include "text/quote.h"

namespace cm::read {
namespace {

void dream_again(index::Database& db, const index::Turn& turn) {
  db.execute("UPDATE sources SET extractor = 0 WHERE id = ?", turn.source);
}

// Those whose quote is not in `text`. One that a person has decided on stays as a receipt, and proves nothing.
void withdraw_sightings(index::Database& db, const index::Turn& turn, std::string_view text = {}) {
  const auto sightings = db.query("SELECT id, quote FROM evidence WHERE source = ? AND turn = ?", turn.source, turn.id)
                             .all([](index::Rows& row) { return std::pair{row.integer(), row.text()}; });
  for (const auto& [id, quote] : sightings) {
    if (!text.empty() && text::find_quote(text, quote)) continue;
    db.execute("DELETE FROM evidence WHERE id = ? AND memory NOT IN (SELECT memory FROM decisions)", id);
    db.execute("UPDATE evidence SET grade = 'guess', confidence = 0, supersedes = '[]', contradicts = '' WHERE id = ?",
               id);
  }
  dream_again(db, turn);
}

// Deleting a turn is taken for a privacy purge, which erases the ideas that cite it and has a model read again.
void discard(index::Database& db, const index::Turn& turn) {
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

void attribute(index::Database& db, const index::Turn& turn, index::Origin origin) {
  if (turn.origin == origin) return;
  db.execute("UPDATE turns SET origin = ? WHERE id = ?", origin, turn.id);
  db.execute("UPDATE evidence SET origin = ? WHERE source = ? AND turn = ? AND origin = ?", origin, turn.source,
             turn.id, turn.origin);
  dream_again(db, turn);
}

void narrow(index::Database& db, const index::Turn& turn, std::string_view text, std::string_view detail) {
  db.execute("UPDATE turns SET text = ?, detail = ? WHERE id = ?", text, detail, turn.id);
  db.execute("DELETE FROM search_sources");  // which has the index built again
  withdraw_sightings(db, turn, text);
}

void rewind(index::Database& db, const index::Turn& turn, bool is_rewound) {
  if (turn.is_rewound() == is_rewound) return;
  db.execute("UPDATE turns SET outcome = ? WHERE id = ?", is_rewound ? index::Outcome::rewound : index::Outcome::none,
             turn.id);
  is_rewound ? withdraw_sightings(db, turn) : dream_again(db, turn);
}

// If not, the stored text has been redacted or purged, and must not get those words back.
bool is_part_of(std::string_view part, std::string_view whole) {
  return std::ranges::all_of(split_lines(part), [&](std::string_view line) { return contains(whole, trim(line)); });
}

const index::Turn* counterpart(const index::Turn& stored, std::span<const index::Turn> heard) {
  auto found = std::ranges::find(heard, stored.fingerprint, &index::Turn::fingerprint);
  if (found == heard.end()) {
    found = std::ranges::find_if(heard, [&](const index::Turn& turn) {
      return turn.line == stored.line && turn.kind == stored.kind &&
             (turn.kind != index::TurnKind::answer || turn.detail == stored.detail);
    });
  }
  // One that was stored from a queue has since got a record of its own.
  if (found == heard.end()) found = std::ranges::find(heard, stored.text, &index::Turn::text);
  return found == heard.end() ? nullptr : &*found;
}

// To the nearest in time that has its words. Returns false if none has them within `leeway`.
bool give_way(index::Database& db, const index::Turn& line, std::span<const index::Turn> turns, Time leeway) {
  const index::Turn* same = nullptr;
  for (const index::Turn& turn : turns) {
    const Time gap = std::abs(turn.time - line.time);
    if (gap > leeway || turn.id == line.id || !contains(one_line(turn.text), one_line(line.text))) continue;
    same = &turn;
    leeway = gap;
  }
  if (same == nullptr) return false;
  if (!same->is_rewound() && same->origin == line.origin) {
    db.execute(R"(UPDATE evidence SET source = ?1, turn = ?2, line = ?3, file = (SELECT file FROM sources WHERE id = ?1)
                  WHERE source = ?4 AND turn = ?5
                  AND memory NOT IN (SELECT memory FROM evidence WHERE source = ?1 AND turn = ?2))",
               same->source, same->id, same->line, line.source, line.id);
    db.execute("UPDATE OR IGNORE routine_evidence SET turn = ? WHERE turn = ?", same->id, line.id);
    db.execute("DELETE FROM evidence WHERE source = ? AND turn = ?", line.source, line.id);
  }
  discard(db, line);
  return true;
}

}  // namespace

void rewind_lines(index::Database& db, std::string_view source, const agents::LineRange& lines) {
  for (const index::Turn& turn : index::typed_turns_of(db, source)) {
    if (turn.line >= lines.first && turn.line < lines.end) rewind(db, turn, !lines.stands);
  }
}

void rewind_all_but(index::Database& db, std::string_view source, std::vector<Time> standing) {
  std::ranges::sort(standing);
  for (const index::Turn& turn : index::typed_turns_of(db, source))
    rewind(db, turn, !std::ranges::binary_search(standing, turn.time));
}

void classify_again(index::Database& db, std::string_view source, std::span<const index::Turn> heard) {
  for (const index::Turn& stored : index::typed_turns_of(db, source)) {
    const index::Turn* turn = counterpart(stored, heard);
    if (turn == nullptr) {
      discard(db, stored);
      continue;
    }
    if (turn->text != stored.text && is_part_of(turn->text, stored.text)) narrow(db, stored, turn->text, stored.detail);
    attribute(db, stored, turn->origin);
    // So that it is known in a fork.
    if (turn->fingerprint != stored.fingerprint)
      db.execute("UPDATE OR IGNORE turns SET fingerprint = ? WHERE id = ?", turn->fingerprint, stored.id);
  }
}

void hand_over(index::Database& db, const index::Source& source, std::span<const index::Turn> from_history) {
  if (from_history.empty()) return;
  std::vector<index::Turn> turns = index::typed_turns_of(db, source.id);
  std::erase_if(turns, [&](const index::Turn& turn) { return turn.id <= from_history.back().id; });
  for (const index::Turn& line : from_history) {
    if (!give_way(db, line, turns, std::numeric_limits<Time>::max())) discard(db, line);
  }
}

Strings weed_out_repeats(index::Database& db, index::RowId project) {
  std::vector<index::Turn> prompts = db.query(
                                           R"(SELECT t.id, source, t.origin, outcome, line, time, text, detail
               FROM sources s CROSS JOIN turns t INDEXED BY turns_typed_by_source ON source = s.id
               WHERE project = ? AND t.kind IN ('prompt', 'refusal', 'answer') AND +t.kind = 'prompt' AND s.kind != 'commit')",
                                           project)
                                         .all([](index::Rows& row) {
                                           return index::Turn{.id = row.integer(),
                                                              .source = row.text(),
                                                              .origin = row.named<index::Origin>(),
                                                              .outcome = row.named<index::Outcome>(),
                                                              .line = row.integer(),
                                                              .time = row.integer(),
                                                              .text = row.text(),
                                                              .detail = row.text()};
                                         });
  std::set<std::string> changed;
  index::Transaction transaction(db);
  for (const TemplateUse& use : find_templates(prompts)) {
    const index::Turn& turn = prompts[use.prompt];
    use.own_words.empty() ? attribute(db, turn, index::Origin::script)
                          : narrow(db, turn, use.own_words, use.boilerplate);
    changed.insert(turn.source);
  }

  std::set<std::string> bundled;
  for (const index::Source& source : index::list_source_outlines(db, project)) {
    const agents::Format* format = agents::format_of(source.kind);
    if (format != nullptr && format->open != nullptr && agents::is_bundled(source)) bundled.insert(source.id);
  }
  const auto lines =
      std::ranges::partition(prompts, [&](const index::Turn& turn) { return !bundled.contains(turn.source); });
  std::ranges::sort(prompts.begin(), lines.begin(), {}, &index::Turn::time);
  constexpr Time leeway = 3 * one_second;
  for (const index::Turn& line : lines) {
    const auto first =
        std::ranges::lower_bound(prompts.begin(), lines.begin(), line.time - leeway, {}, &index::Turn::time);
    const auto end = std::ranges::upper_bound(first, lines.begin(), line.time + leeway, {}, &index::Turn::time);
    if (give_way(db, line, {first, end}, leeway)) changed.insert(line.source);
  }
  transaction.commit();
  return {changed.begin(), changed.end()};
}

}  // namespace cm::read
