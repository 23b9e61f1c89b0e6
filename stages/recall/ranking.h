// BM25 over a turn with its neighbours, plus that of its source, of what was typed there, and the fit of the date.
#pragma once

#include <vector>

#include "stages/recall/matches.h"

namespace cm::recall {

struct Ranked {
  static constexpr std::int64_t entry = -1;

  std::int64_t source = 0;
  std::int64_t ordinal = 0;  // of a turn, or `entry`
  double score = 0;
};

struct Ranking {
  std::vector<Ranked> results;  // best first
  std::vector<double> worth;    // of each of the query's wants
};

Ranking rank(index::Database& db, const Corpus& corpus, const Query& query);

// On the scale of the ranking's scores; 0 if the memory has no word of the query.
double memory_score(const Ranking& ranking, const Query& query, const Strings& memory_terms);

}  // namespace cm::recall
