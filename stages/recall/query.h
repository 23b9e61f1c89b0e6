// From any text to what a search looks for. No character has a special meaning.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/search_index.h"
#include "index/vocabulary.h"
#include "text/dates.h"
#include "text/search_terms.h"

namespace cm::recall {

// One thing to look for, in any of its spellings. A spelling is a run of terms.
struct Want {
  std::vector<Strings> spellings;
  index::TermMatch match = index::TermMatch::whole;
  double weight = 1;

  // Whether a spelling starts at that term of a text.
  bool starts_at(const Strings& terms, size_t index) const;
  bool occurs_in(const Strings& terms) const;
};

struct Query {
  std::vector<Want> wants;
  std::optional<text::DateRange> period;
  bool is_only_a_date = false;
};

Query parse_query(std::string_view text, text::SearchAnalyser& analyser, const index::Vocabulary& vocabulary,
                  Time today);

// About `max_bytes` of the text, where it has the most of the query; all of it if it is no longer.
std::string excerpt(std::string_view text, const Query& query, text::SearchAnalyser& analyser, size_t max_bytes);

}  // namespace cm::recall
