#include "stages/gate/second_opinion.h"

#include <algorithm>

namespace cm {
namespace {

// docs/embeddings.md says how these were chosen. A duplicate of a memory is merged unseen, so it takes more.
constexpr double closeness_weight = 0.2;
constexpr double neutral_for_line = 1.05;
constexpr double neutral_for_memory = 1.3;
constexpr double benefit_of_doubt = 0.02;
constexpr double few_words_shared = 0.4;
constexpr double sure_for_line = 1.35;
constexpr double sure_for_memory = 1.5;
constexpr double highest_similarity = 0.99;  // 1 is for the same words

}  // namespace

void SecondOpinion::add(const std::string& text, const std::string& lead) {
  if (meaning_->understands(text)) {
    numbers_.push_back(counts_.size());
    waiting_.push_back(lead.empty() ? text : lead + ": " + text);
  }
  counts_.push_back(true);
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
  std::vector<float> closeness(counts_.size());
  const std::vector<float> cosines = table_.cosines(*vector);
  for (size_t row = 0; row < cosines.size(); ++row) {
    if (counts_[numbers_[row]]) closeness[numbers_[row]] = static_cast<float>(meaning_->closeness(cosines[row]));
  }
  return closeness;
}

Comparison with_meaning(Comparison words, double closeness, Against against) {
  if (closeness == 0 || words.similarity >= 1) return words;
  const bool is_memory = against == Against::memory;
  const double by_words = words.similarity;
  const double shift = closeness_weight * (closeness - (is_memory ? neutral_for_memory : neutral_for_line));
  words.similarity = std::clamp(by_words + shift, 0.0, highest_similarity);
  if (words.relation == Verdict::duplicate && !is_memory && words.similarity < words.needed - benefit_of_doubt) {
    words.relation = Verdict::fresh;
  }
  if (words.relation != Verdict::fresh || words.differs || words.needed >= 1) return words;
  // Where most words agree, the one that does not is the point, and vectors barely see it.
  if (is_memory && by_words > few_words_shared) return words;
  const bool is_retold = by_words <= few_words_shared && closeness >= (is_memory ? sure_for_memory : sure_for_line);
  if (is_retold || words.similarity >= words.needed) {
    words.relation = Verdict::duplicate;
    words.similarity = std::max(words.similarity, words.needed);
  }
  return words;
}

}  // namespace cm
