// Asks the model about pairs of statements that the gate cannot call.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/store.h"

namespace cm::consolidate {

struct StatementPair {
  std::string older;
  std::string newer;
};

enum class Likeness { same, contradicts, different };
constexpr auto names_of(Likeness /*tag*/) {
  return std::to_array<std::string_view>({"same", "contradicts", "different"});
}

struct PairVerdict {
  Likeness likeness = Likeness::different;
  std::string merged;  // for `same`: one wording, with nothing in it that the two do not say; may be empty
};

// One result for each pair, in order, from at most one call. Each verdict is cached, so no pair is paid for twice.
// A pair gets none if no model is chosen, the project is not enrolled, or the model fails; a rehearsal calls nothing.
// Call it outside any transaction.
std::vector<std::optional<PairVerdict>> judge_pairs(index::Store& store, index::RowId project,
                                                    const std::vector<StatementPair>& pairs);

}  // namespace cm::consolidate
