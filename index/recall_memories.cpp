#include "index/recall_memories.h"

#include <fmt/core.h>

#include "index/memories.h"

namespace cm {

std::vector<Memory> searchable_memories(Database& db, std::optional<RowId> project) {
  return db
      .query(fmt::format(R"(SELECT id, project, key, value, status, stated FROM memories
                            WHERE status IN ('active', 'pending') AND ({}))",
                         project ? "project = ? OR scope = 'global'" : "? = 0"),
             project.value_or(0))
      .all([](Rows& row) {
        return Memory{.id = row.text(),
                      .project = row.integer(),
                      .key = row.text(),
                      .value = row.text(),
                      .status = row.named<Status>(),
                      .stated = row.integer()};
      });
}

std::vector<MemoryLine> active_memory_lines(Database& db, RowId project, Time sessions_since) {
  return db
      .query(R"(SELECT rowid, key, value, paths != '[]' FROM memories
                WHERE project = ?1 AND status = 'active' AND (scope != 'session' OR stated >= ?2)
                UNION ALL
                SELECT rowid, key, value, 0 FROM memories WHERE scope = 'global' AND status = 'active' AND project != ?1)",
             project, sessions_since)
      .all([](Rows& row) { return MemoryLine{row.integer(), row.text(), row.text(), row.flag()}; });
}

Memory memory_of(Database& db, const MemoryLine& line) {
  Rows row = db.query("SELECT id FROM memories WHERE rowid = ?", line.row);
  return find_memory(db, row.next() ? row.text() : "").value_or(Memory{});
}

std::vector<Habit> habits_of(Database& db, RowId project) {
  return db.query("SELECT term, share FROM habits WHERE project = ?", project).all([](Rows& row) {
    return Habit{row.text(), row.number()};
  });
}

RowId project_at(Database& db, const Path& root) {
  return db.integer("SELECT project FROM checkouts WHERE root = ?", root);
}

std::vector<Path> block_files(Database& db, RowId project, const Path& checkout) {
  return db
      .query(R"(SELECT file FROM blocks WHERE checkout IN ('', (
                  SELECT root FROM checkouts JOIN blocks ON checkout = root WHERE project = ? ORDER BY root != ?, root)))",
             project, checkout)
      .all([](Rows& row) { return Path(row.text()); });
}

}  // namespace cm
