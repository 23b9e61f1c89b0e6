// The gate's second step: whether two close statements say the same, contradict each other, or neither.
#pragma once

#include <string>
#include <string_view>

#include "index/tfidf.h"
#include "stages/gate/claim.h"
#include "stages/gate/tie.h"

namespace cm::gate {

struct Comparison {
  index::Verdict relation = index::Verdict::fresh;
  double similarity = 0;
  std::string why;  // for a conflict: "negated", "npm against pnpm"
  // In polarity, value, rival or scope, or by a detail that only the candidate has: no likeness makes it a duplicate.
  bool differs = false;
  double needed = 1;  // the similarity that would make this pair a duplicate
  Tie tie = Tie::none;
};

// A conflict with a memory retires it, so it takes more proof than one with a line of a file, which asks a person.
enum class Against { memory, instruction };

// Not symmetric: a candidate is a duplicate if `known` says all that it says. `collection` tells which terms are rare.
Comparison compare(const Claim& candidate, const Claim& known, Against against, const index::TfIdf& collection);

// For two texts with no collection behind them. Keep one reader for many: it takes a few milliseconds to start.
Comparison compare_statements(const ClaimReader& reader, std::string_view candidate, std::string_view known);

}  // namespace cm::gate
