#include "index/entries.h"

#include "index/record_json.h"

namespace cm::index {
namespace {

Entry read_entry(Rows& row) {
  return entry_from_json(row.json());
}

}  // namespace

void save_entry(Database& db, const Entry& entry) {
  // Never an UPDATE: the triggers that keep `mentions` in step watch deletes and inserts.
  const Json body = to_json(entry);
  db.execute("DELETE FROM entries WHERE id = ? AND body != ?", entry.source, body);
  db.execute("INSERT OR IGNORE INTO entries VALUES (?, ?)", entry.source, body);
}

std::optional<Entry> find_entry(Database& db, std::string_view source) {
  return db.query("SELECT body FROM entries WHERE id = ?", source).first(read_entry);
}

std::vector<Entry> list_entries(Database& db, std::optional<RowId> project) {
  return db
      .query("SELECT body FROM entries JOIN sources USING (id) WHERE ? OR project = ? ORDER BY started, id", !project,
             project.value_or(0))
      .all(read_entry);
}

std::vector<Mention> mentions_of(Database& db, std::string_view canonical_name, std::optional<RowId> project) {
  return db
      .query(R"(SELECT source, body ->> 'slug', body ->> 'thesis', body ->> '$.importance.score' AS score,
                       json_group_array(section) FILTER (WHERE section != '')
                FROM mentions JOIN entries ON entries.id = source JOIN sources ON sources.id = source
                WHERE concept = ? AND (? OR project = ? OR kind = 'note')
                GROUP BY source ORDER BY score DESC, started DESC, source)",
             canonical_name, !project, project.value_or(0))
      .all([](Rows& row) {
        return Mention{row.text(), row.text(), row.text(), row.small_integer(), row.json().texts()};
      });
}

std::map<std::string, std::int64_t> mention_counts(Database& db, std::optional<RowId> project) {
  std::map<std::string, std::int64_t> counts;
  for (Rows row = db.query(R"(SELECT concept, count(DISTINCT source) FROM mentions JOIN sources ON id = source
                              WHERE ? OR project = ? OR kind = 'note' GROUP BY concept)",
                           !project, project.value_or(0));
       row.next();) {
    const std::string name = row.text();
    counts[name] = row.integer();
  }
  return counts;
}

namespace {

// CROSS JOIN fixes the order. A rare concept is quickest found from its mentions, and a common one from the project's
// sources: its mentions are mostly other projects'.
std::string mentions_with_sources(Database& db, std::string_view concept_name) {
  const bool is_common = db.integer("SELECT 1 FROM mentions WHERE concept = ? LIMIT 1 OFFSET 100", concept_name) != 0;
  return is_common ? "SELECT 1 FROM sources s CROSS JOIN mentions m ON s.id = m.source "
                   : "SELECT 1 FROM mentions m CROSS JOIN sources s ON s.id = m.source ";
}

}  // namespace

bool is_covered_earlier(Database& db, const Source& source, std::string_view concept_name) {
  return db.integer(mentions_with_sources(db, concept_name) +
                        "WHERE m.concept = ? AND s.project = ? AND (s.started, s.id) < (?, ?) LIMIT 1",
                    concept_name, source.project, source.started, source.id) != 0;
}

bool has_earlier_flagship_on(Database& db, const Source& source, const Strings& concepts) {
  return db.integer(mentions_with_sources(db, concepts.back()) +
                        "WHERE m.concept = ?1 AND m.section = '' AND s.project = ?2 AND (s.started, s.id) < (?3, ?4) "
                        "AND CASE WHEN EXISTS (SELECT 1 FROM json_each(?5) wanted WHERE NOT EXISTS "
                        "    (SELECT 1 FROM mentions WHERE source = s.id AND concept = wanted.value)) THEN 0 "
                        "  ELSE (SELECT body ->> '$.importance.score' FROM entries WHERE id = s.id) >= 7 END LIMIT 1",
                    concepts.back(), source.project, source.started, source.id, Json(concepts)) != 0;
}

}  // namespace cm::index
