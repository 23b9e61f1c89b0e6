// Merges another store's memories into one project of ours. Where the two disagree, the later decision stands.
#pragma once

#include <map>
#include <set>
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

class MemoryImport {
 public:
  // `ids` gets our id for each of theirs.
  MemoryImport(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
               std::map<std::string, std::string>& ids, MemoryCounts& counts);

  void merge(std::vector<ArchivedMemory> records);

 private:
  std::string merge_live(const ArchivedMemory& record);
  std::string merge_retired(const ArchivedMemory& record);
  std::string admit(const ArchivedMemory& record, const std::string& id);
  std::string store_as_it_is(const ArchivedMemory& record);
  std::string add_receipts(const std::string& id, const ArchivedMemory& record);
  std::optional<index::Memory> same_wording(const index::Memory& theirs);
  std::optional<index::Memory> same_meaning(const gate::Judgement& judgement);

  index::Database& db_;
  index::Project project_;
  gate::Admission admission_;
  std::map<std::string, std::string>& ids_;
  MemoryCounts& counts_;
  std::set<std::string> from_archive_;  // our ids
};

}  // namespace cm::transfer
