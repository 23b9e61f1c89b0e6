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

struct Want : index::Sought {
  double weight = 1;
  bool is_hint = false;  // it helps to order results, and makes none

  // The length of the spelling that starts at that term of a text, or 0.
  size_t length_at(const Strings& terms, size_t index) const;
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

// With « and » around the words that match.
std::string marked(std::string_view text, const Query& query, text::SearchAnalyser& analyser);

}  // namespace cm::recall
