#include "stages/gate/second_opinion.h"

#include <algorithm>

namespace cm::gate {
namespace {

// Tuned with the benchmarks of docs/figures.md.
constexpr double closeness_weight = 0.2;
constexpr double neutral_closeness = 1.1;
constexpr double most_closeness = 1.4;       // two rules on one subject come this close, so more tells nothing more
constexpr double highest_similarity = 0.99;  // 1 is for the same words
constexpr double retold_similarity = 0.5;

// Closeness that shared words do not explain: a translation, or a rewording from end to end. Where most words agree,
// the one that does not is the point, and vectors barely see it.
bool is_retold(double by_words, double closeness, Against against) {
  // A duplicate of a memory is merged unseen, so it takes more.
  const double margin = against == Against::memory ? 0.15 : 0;
  return by_words <= 0.4 && closeness >= (by_words <= 0.1 ? 1.45 : 1.75) + margin;
}

}  // namespace

void SecondOpinion::add(const std::string& text, const std::string& lead) {
  if (meaning_->understands(text)) {
    numbers_.push_back(added_);
    waiting_.push_back(lead.empty() ? text : lead + ": " + text);
  }
  ++added_;
}

std::vector<float> SecondOpinion::closeness_to(const std::string& candidate) {
  if (numbers_.empty() || !meaning_->understands(candidate)) return {};
  if (!waiting_.empty()) {
    const auto more = meaning_->table_of(waiting_);
    if (!more) return {};
    table_.append(*more);
    waiting_.clear();
  }
  const auto vector = meaning_->vector_of(candidate);
  if (!vector) return {};
  std::vector<float> closeness(added_);
  const std::vector<float> cosines = table_.cosines(*vector);
  for (size_t row = 0; row < cosines.size(); ++row) {
    closeness[numbers_[row]] = static_cast<float>(meaning_->closeness(cosines[row]));
  }
  return closeness;
}

Comparison with_meaning(Comparison words, double closeness, Against against) {
  if (closeness == 0 || words.similarity >= 1) return words;
  const double by_words = words.similarity;
  if (against == Against::instruction) {
    const double shift = closeness_weight * (std::min(closeness, most_closeness) - neutral_closeness);
    words.similarity = std::clamp(by_words + shift, 0.0, highest_similarity);
  }
  if (words.relation != index::Verdict::fresh || words.differs) return words;
  if (words.similarity >= words.needed || is_retold(by_words, closeness, against)) {
    words.relation = index::Verdict::duplicate;
    words.tie = Tie::resembles;
    words.similarity = std::max(words.similarity, std::min(words.needed, retold_similarity));
  }
  return words;
}

}  // namespace cm::gate
