#pragma once

#include <map>
#include <optional>
#include <string>

#include <functional>
#include "index/store.h"

namespace cm::maintain {

struct Purge {
  std::string memory;  // the id of the one that was named, if any
  std::int64_t rows = 0;
};

// What holds the text.
struct PurgeHits {
  std::vector<index::Memory> memories;
  std::vector<index::Turn> turns;  // the first of each source
};
// By project.
using PurgeReach = std::map<index::RowId, PurgeHits>;

// Removes the words themselves, in any case and spacing, and the one memory that they name with the quotes behind it:
// from our blocks, every table and index, the logs and the backups. The agents' own transcripts keep the text, and it
// is not read from them again. Call it outside any transaction.
// The memory is looked for in `project`; the words go from every project, or from `only`.
// Gives nothing, and erases nothing, unless `agrees` does.
std::optional<Purge> purge_memory_or_text(index::Store& store, std::optional<index::RowId> project,
                                          std::optional<index::RowId> only, const std::string& words,
                                          const std::function<bool(const PurgeReach&)>& agrees);

}  // namespace cm::maintain
