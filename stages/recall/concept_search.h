#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "index/entries.h"
#include "index/vocabulary.h"

namespace cm::recall {

struct ConceptUses {
  index::Concept subject;
  std::vector<index::Mention> sources;
  std::vector<index::Memory> memories;  // active and pending
};

Json to_json(const ConceptUses& uses);

// The concepts that have `pattern` in any spelling, and that a source or memory uses: the one that it names first,
// then the most used. The first also has each source in which the person typed it, the best first.
// A pattern matches whole words, CJK as a substring, and anything at a "*".
std::vector<ConceptUses> find_concepts(index::Database& db, const index::Vocabulary& vocabulary,
                                       std::string_view pattern, std::optional<index::RowId> project);

}  // namespace cm::recall
