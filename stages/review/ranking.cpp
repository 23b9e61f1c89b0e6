#include "stages/review/ranking.h"

#include <algorithm>

#include "stages/gate/standing.h"

namespace cm::review {
namespace {

double worth_of(const ReviewItem& item) {
  const double confidence = item.memory.standing.confidence;
  return 1 - (1 - confidence) / static_cast<double>(std::max<std::int64_t>(1, gate::conversations_in(item.evidence)));
}

}  // namespace

std::vector<double> rank_pending(index::Store& /*store*/, index::RowId /*project*/, std::vector<ReviewItem>& items) {
  std::ranges::stable_sort(items, std::greater(), worth_of);
  std::vector<double> worths;
  std::ranges::transform(items, std::back_inserter(worths), worth_of);
  return worths;
}

}  // namespace cm::review
