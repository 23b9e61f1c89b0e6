#include "stages/recall/by_meaning.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "index/projects.h"

namespace cm::recall {
namespace {

// Tuned with the benchmarks of docs/figures.md. A turn's prominence is in standard deviations.
constexpr double prominence_weight = 2;
constexpr double previous_share = 0.4;
constexpr double next_share = 0.2;

// Fewer turns have no mean and deviation to speak of, so a usual deviation of closeness stands in.
constexpr size_t fewest_for_statistics = 30;
constexpr double usual_deviation = 0.2;
// What has no vector is taken to be this prominent if it is the best by words, so that a backlog is not buried.
constexpr double assumed_prominence = 3;

// With no word in common, only what is near is a result at all.
constexpr size_t most_without_words = 50;
constexpr double turn_closeness = 0.3;
constexpr double memory_closeness = 0.35;
constexpr double neighbour_words_share = 0.8;

double dot(const embeddings::Vector& left, const embeddings::Vector& right) {
  return left.size() == right.size() ? std::inner_product(left.begin(), left.end(), right.begin(), 0.0) : 0;
}

// Of rows spread evenly over the table, which is exact enough.
embeddings::Vector mean_of(const embeddings::VectorTable& table) {
  constexpr size_t sample = 2000;
  const size_t step = table.size() / sample + 1;
  const size_t count = (table.size() + step - 1) / step;
  embeddings::Vector mean(table.width());
  for (size_t row = 0; row < table.size(); row += step) {
    std::ranges::transform(mean, embeddings::unpacked(table.row(row)), mean.begin(), std::plus());
  }
  for (float& number : mean) number /= static_cast<float>(count);
  return mean;
}

}  // namespace

MeaningSearch::MeaningSearch(index::Store& store) : store_(store), meaning_(embeddings::Meaning::open(store)) {}

void MeaningSearch::ask(const std::string& query) {
  query_ =
      meaning_ && meaning_->understands(query) ? meaning_->vector_of(query, embeddings::Role::query) : std::nullopt;
}

const MeaningSearch::Turns& MeaningSearch::turns_of(const Corpus& corpus) {
  const auto [found, is_new] = turns_.try_emplace(&corpus);
  Turns& turns = found->second;
  if (!is_new) return turns;
  meaning_->attempt([&](embeddings::Encoder& /*encoder*/, embeddings::VectorStore& store) {
    for (const auto& [number, source] : std::map(corpus.begin(), corpus.end())) {
      const auto vectors = store.source_vectors(source.id);
      // Once turns have been dropped, the ordinals are those of others.
      if (!vectors || vectors->turns > source.turns || vectors->words > source.words) continue;
      turns.table.append(vectors->table);
      for (const auto& key : vectors->keys) turns.places.emplace_back(number, key.ordinal);
    }
  });
  turns.mean = mean_of(turns.table);
  turns.along_mean = turns.table.cosines(turns.mean);
  return turns;
}

// All of a project's turns share its subject. So the cosines are taken again, from the mean of the turns.
std::vector<float> MeaningSearch::prominence(const Turns& turns, const std::vector<float>& cosines) const {
  std::vector<float> result = cosines;
  if (result.size() < fewest_for_statistics) {
    for (float& value : result) value = static_cast<float>(meaning_->closeness(value) / usual_deviation);
    return result;
  }
  const double mean_square = dot(turns.mean, turns.mean);
  const double shift = mean_square - dot(turns.mean, *query_);
  for (size_t row = 0; row < result.size(); ++row) {
    const double length = std::sqrt(std::max(1 - 2 * turns.along_mean[row] + mean_square, 0.01));
    result[row] = static_cast<float>((cosines[row] - turns.along_mean[row] + shift) / length);
  }
  const auto count = static_cast<double>(result.size());
  const double mean = std::accumulate(result.begin(), result.end(), 0.0) / count;
  const double deviation = std::sqrt(std::max(dot(result, result) / count - mean * mean, 1e-4));
  for (float& value : result) value = static_cast<float>((value - mean) / deviation);
  return result;
}

void MeaningSearch::fuse(const Corpus& corpus, Ranking& ranking) {
  if (!query_) return;
  const Turns& turns = turns_of(corpus);
  if (turns.places.empty()) return;
  const std::vector<float> cosines = turns.table.cosines(*query_);
  const std::vector<float> standing = prominence(turns, cosines);
  const auto prominence_at = [&](std::int64_t source, std::int64_t ordinal) -> std::optional<double> {
    const auto found = std::ranges::lower_bound(turns.places, Place(source, ordinal));
    if (found == turns.places.end() || *found != Place(source, ordinal)) return std::nullopt;
    return std::max(standing[static_cast<size_t>(found - turns.places.begin())], 0.0F);
  };

  std::map<Place, double> by_words;
  for (const auto& ranked : ranking.results) by_words[{ranked.source, ranked.ordinal}] = ranked.score;
  const double best = ranking.results.empty() ? 1 : std::max(ranking.results.front().score, 1e-9);
  const auto words_at = [&](std::int64_t source, std::int64_t ordinal) {
    const auto found = by_words.find({source, ordinal});
    return found == by_words.end() || ordinal == Ranked::entry ? 0 : found->second;
  };
  for (const size_t row : embeddings::highest(standing, most_without_words)) {
    const auto [source, ordinal] = turns.places[row];
    if (by_words.contains(turns.places[row]) || meaning_->closeness(cosines[row]) < turn_closeness) continue;
    const double beside = std::max(words_at(source, ordinal - 1), words_at(source, ordinal + 1));
    ranking.results.push_back({source, ordinal, neighbour_words_share * beside});
  }
  for (auto& [source, ordinal, score] : ranking.results) {
    const double own = prominence_at(source, ordinal).value_or(assumed_prominence * score / best);
    const double around = ordinal == Ranked::entry ? 0
                                                   : previous_share * prominence_at(source, ordinal - 1).value_or(0) +
                                                         next_share * prominence_at(source, ordinal + 1).value_or(0);
    score += prominence_weight * (own + around);
  }
  std::ranges::stable_sort(ranking.results, std::greater(), &Ranked::score);
}

void MeaningSearch::prepare(const std::vector<index::Memory>& memories) {
  bool is_remote = false;
  if (!meaning_ || !meaning_->attempt([&](embeddings::Encoder& encoder, embeddings::VectorStore&) {
        is_remote = encoder.is_remote();
      }))
    return;
  Strings ids;
  Strings texts;
  for (const auto& memory : memories) {
    if (!meaning_->understands(memory.value) || (is_remote && !index::is_enrolled(store_.db(), memory.project)))
      continue;
    ids.push_back(memory.id);
    // As the gate writes it, so that one vector serves both.
    texts.push_back(memory.key + ": " + memory.value);
  }
  const auto table = meaning_->table_of(texts);
  for (size_t row = 0; table && row < ids.size(); ++row) {
    if (!memories_.contains(ids[row])) memories_[ids[row]].append_one(table->row(row));
  }
}

double MeaningSearch::score_of(const index::Memory& memory, double by_words) {
  const auto found = memories_.find(memory.id);
  if (!query_ || found == memories_.end()) return by_words;
  const double closeness = std::max(meaning_->closeness(found->second.cosines(*query_).front()), 0.0);
  if (by_words == 0 && closeness < memory_closeness) return 0;
  return by_words + prominence_weight * (1 + previous_share + next_share) * closeness / usual_deviation;
}

}  // namespace cm::recall
