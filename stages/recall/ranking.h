// BM25 over a turn with its neighbours, plus its source's own BM25 and how well the source fits the query's date.
#pragma once

#include <unordered_map>
#include <vector>

#include "stages/recall/query.h"

namespace cm::recall {

// The sources that one search looks at, by number. How rare a word is depends on these alone.
using Corpus = std::unordered_map<std::int64_t, index::IndexedSource>;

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

// Keeps the best `most`.
Ranking rank(index::Database& db, const Corpus& corpus, const Query& query, size_t most = SIZE_MAX);

// On the scale of the ranking's scores; 0 if the memory has no word of the query.
double memory_score(const Ranking& ranking, const Query& query, const Strings& memory_terms);

}  // namespace cm::recall
