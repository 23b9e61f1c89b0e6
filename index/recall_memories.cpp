#include "index/recall_memories.h"

#include "index/memories.h"

namespace cm {

std::vector<Memory> searchable_memories(Database& db, std::optional<RowId> project) {
  return db
      .query("SELECT id FROM memories WHERE status IN ('active', 'pending') AND (? OR project = ? OR scope = 'global')",
             !project, project.value_or(0))
      .all([&](Rows& row) { return find_memory(db, row.text()).value_or(Memory{}); });
}

}  // namespace cm
