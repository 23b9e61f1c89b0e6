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
  const std::string body = to_json(entry).dump();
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

std::vector<RowId> unweighed_projects(Database& db) {
  return db.query("SELECT project FROM unweighed_projects").all([](Rows& row) { return row.integer(); });
}

void mark_weighed(Database& db, RowId project) {
  db.execute("DELETE FROM unweighed_projects WHERE project = ?", project);
}

}  // namespace cm::index
