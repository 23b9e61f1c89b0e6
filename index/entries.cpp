#include "index/entries.h"

#include "index/record_json.h"

namespace cm {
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

}  // namespace cm
