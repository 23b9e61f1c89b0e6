#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "index/mentions.h"
#include "index/vocabulary.h"

namespace cm {

struct ConceptUses {
  Concept subject;
  std::vector<Mention> sources;
  std::vector<Memory> memories;  // active and pending
};

Json to_json(const ConceptUses& uses);

// The concepts that have `pattern` in any spelling, and that a source or memory uses: the one that it names first,
// then the most used. A pattern matches whole words, CJK as a substring, and anything at a "*".
std::vector<ConceptUses> find_concepts(Database& db, const Vocabulary& vocabulary, std::string_view pattern,
                                       std::optional<RowId> project);

}  // namespace cm
