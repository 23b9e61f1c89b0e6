// From any text to what a search looks for. No character has a special meaning.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "index/search_index.h"
#include "index/search_terms.h"
#include "index/vocabulary.h"
#include "stages/recall/dates.h"

namespace cm {

// One thing to look for, in any of its spellings. A spelling is a run of terms.
struct Want {
  std::vector<Strings> spellings;
  TermMatch match = TermMatch::whole;
  double weight = 1;

  // Whether a spelling starts at that term of a text.
  bool starts_at(const Strings& terms, size_t index) const;
  bool occurs_in(const Strings& terms) const;
};

struct Query {
  std::vector<Want> wants;
  std::optional<DateRange> period;
  bool is_only_a_date = false;
};

Query parse_query(std::string_view text, SearchAnalyser& analyser, const Vocabulary& vocabulary, Time today);

}  // namespace cm
