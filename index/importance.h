// The rubric that rates an entry from 1 to 10, whatever its source.
#pragma once

#include <cstdint>

#include "index/database.h"

namespace cm::index {

struct ImportanceFactors {
  std::int64_t uses = 0;       // +1 from 3 uses, +2 from 10
  bool read_in_depth = false;  // +1
  bool measurements = false;   // +2 for any of these three
  bool root_cause = false;
  bool named_decision = false;
  bool novel = false;      // +2: covers a concept new to the index
  bool evergreen = false;  // +1
  bool redundant = false;  // -2: a flagship already covers it
};

// The score, with the factors that apply under their field names.
Importance rate_importance(const ImportanceFactors& factors);

// Replaces what usage adds to a score, and keeps the rest, also where a model gave it.
Importance with_usage(Importance importance, std::int64_t uses, bool read_in_depth);

// Sets `novel` and `redundant` from the entries of the project's earlier sources. `concepts` are canonical, the main
// ones first.
void compare_with_earlier(Database& db, const Source& source, const Strings& concepts, ImportanceFactors& factors);

}  // namespace cm::index
