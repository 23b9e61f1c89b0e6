#include "stages/gate/standing.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "index/importance.h"

namespace cm::gate {

bool has_origin(std::span<const index::Evidence> evidence, index::Origin origin) {
  return std::ranges::any_of(evidence, [&](const index::Evidence& piece) { return piece.origin == origin; });
}

double confirmed_confidence(double confidence, std::span<const index::Evidence> earlier,
                            const index::Candidate& candidate) {
  const index::Evidence& latest = candidate.evidence;
  const bool same_source =
      std::ranges::any_of(earlier, [&](const auto& piece) { return piece.source == latest.source; });
  const double stronger = std::max(confidence, candidate.confidence);
  if (same_source || latest.origin == index::Origin::script || latest.origin == index::Origin::agent) return stronger;
  const double weight = latest.origin == index::Origin::person ? 1 : 0.25;
  const double combined = 1 - (1 - stronger) * (1 - weight * std::min(confidence, candidate.confidence));
  return std::max(stronger, std::min(0.99, std::round(combined * 100) / 100));
}

int memory_importance(const index::Memory& memory, std::span<const index::Evidence> evidence, std::int64_t uses) {
  std::set<std::string_view> conversations;
  for (const auto& piece : evidence) {
    if (piece.origin == index::Origin::person) conversations.insert(piece.source);
  }
  const auto said = static_cast<double>(conversations.size());
  return index::score_of({{1 + 4 * memory.confidence},
                          {1 + std::min(3.0, 1.5 * std::log2(std::max(said, 1.0))), said > 0},
                          {1, memory.pinned || memory.reviewed},
                          {1, memory.category == index::Category::pitfalls},
                          {static_cast<double>(index::points_for_use(uses))}});
}

}  // namespace cm::gate
