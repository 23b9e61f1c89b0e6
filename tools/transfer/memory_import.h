// Merges another store's memories into one project of ours. Where the two disagree, the later decision stands.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "stages/gate/admission.h"
#include "tools/transfer/archive.h"

namespace cm::transfer {

struct MemoryCounts {
  std::int64_t added = 0;
  std::int64_t known = 0;
  std::int64_t retired = 0;  // ours, by their tombstones
  std::int64_t blocked = 0;  // the agent already loads them here
};

// `ids` gets our id for each of theirs.
void import_memories(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
                     std::vector<ArchivedMemory> records, std::map<std::string, std::string>& ids,
                     MemoryCounts& counts);

}  // namespace cm::transfer
