#include "stages/mine/clusters.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/lists.h"

namespace cm::mine {
namespace {

constexpr size_t fewest_conversations = 3;
constexpr size_t most_seeds = 600;
constexpr double near_the_centre = 0.5;
// "Commit and push" is near "commit, push and open a pull request", and asks for less.
constexpr double least_of_the_centre = 0.6;
constexpr double alike_centres = 0.5;
constexpr double most_shared_turns = 0.4;
// Three conversations that agree closely, or more that agree loosely.
constexpr double least_strength = 1.1;
// What is asked within a day or two may be one piece of work, so it counts for less.
constexpr size_t fewest_days = 3;
constexpr double weight_of_a_burst = 0.7;

using TermWeights = std::map<size_t, double>;

void scale_to_unit(TermWeights& weights) {
  double squares = 0;
  for (const auto& [term, weight] : weights) squares += weight * weight;
  for (auto& [term, weight] : weights) weight /= std::sqrt(squares);
}

double cosine_between(const TermWeights& one, const TermWeights& other) {
  double sum = 0;
  for (const auto& [term, weight] : one) {
    if (const auto found = other.find(term); found != other.end()) sum += weight * found->second;
  }
  return sum;
}

struct Gathering {
  TermWeights centre;
  std::vector<Cluster::Member> members;
  double strength = 0;
};

// TF-IDF vectors, with an inverted index.
class UtteranceSpace {
 public:
  explicit UtteranceSpace(std::span<const Utterance> utterances)
      : utterances_(utterances), vectors_(utterances.size()) {
    std::map<std::string_view, std::vector<size_t>> holders;
    for (size_t at = 0; at < utterances.size(); ++at) {
      for (const auto& term : utterances[at].terms) holders[term].push_back(at);
    }
    for (const auto& [term, places] : holders) {
      const double weight = std::log(1 + static_cast<double>(utterances.size()) / static_cast<double>(places.size()));
      for (const size_t at : places) vectors_[at][terms_.size()] = weight;
      terms_.push_back(term);
    }
    postings_.resize(terms_.size());
    for (size_t at = 0; at < vectors_.size(); ++at) {
      scale_to_unit(vectors_[at]);
      for (const auto& [term, weight] : vectors_[at]) postings_[term].emplace_back(at, weight);
    }
  }

  // For each pair of terms that often stand together, the utterances in which they do.
  std::vector<std::vector<size_t>> seeds() const {
    std::set<std::vector<size_t>> distinct;
    for (size_t term = 0; term < terms_.size(); ++term) {
      if (postings_[term].size() < fewest_conversations) continue;
      std::map<size_t, std::vector<size_t>> with;
      for (const auto& [at, weight] : postings_[term]) {
        for (auto other = vectors_[at].upper_bound(term); other != vectors_[at].end(); ++other)
          with[other->first].push_back(at);
      }
      for (auto& [other, places] : with) {
        if (places.size() >= fewest_conversations) distinct.insert(std::move(places));
      }
    }
    std::vector<std::vector<size_t>> seeds(distinct.begin(), distinct.end());
    std::ranges::stable_sort(seeds, std::greater(), [](const auto& seed) { return seed.size(); });
    keep_first(seeds, most_seeds);
    return seeds;
  }

  Gathering gather_around(std::vector<size_t> places) const {
    Gathering gathering;
    for (int round = 0; round < 2; ++round) {
      gathering.centre = centre_of(places);
      gathering.members = near(gathering.centre);
      places.clear();
      for (const auto& member : gathering.members) places.push_back(member.utterance);
    }
    std::map<std::string_view, double> closest;
    std::set<std::int64_t> days;
    for (const auto& [at, similarity] : gathering.members) {
      days.insert(utterances_[at].day);
      double& best = closest[utterances_[at].conversation];
      best = std::max(best, similarity);
    }
    if (closest.size() < fewest_conversations) return {};
    for (const auto& [conversation, similarity] : closest) gathering.strength += similarity * similarity;
    if (days.size() < fewest_days) gathering.strength *= weight_of_a_burst;
    return gathering;
  }

  Cluster cluster_of(const Gathering& gathering) const {
    Cluster cluster{.members = gathering.members};
    std::ranges::stable_sort(cluster.members, std::greater(), &Cluster::Member::similarity);
    for (const auto& [term, weight] : gathering.centre) cluster.core.emplace_back(terms_[term]);
    return cluster;
  }

 private:
  // Without the terms that few of them have.
  TermWeights centre_of(const std::vector<size_t>& places) const {
    TermWeights centre;
    std::map<size_t, size_t> counts;
    for (const size_t at : places) {
      for (const auto& [term, weight] : vectors_[at]) {
        centre[term] += weight;
        ++counts[term];
      }
    }
    for (const auto& [term, count] : counts) {
      if (count < 2 || 5 * count < places.size()) centre.erase(term);
    }
    scale_to_unit(centre);
    return centre;
  }

  std::vector<Cluster::Member> near(const TermWeights& centre) const {
    std::vector<double> similarities(vectors_.size());
    std::vector<double> covered(vectors_.size());
    std::vector<int> shared(vectors_.size());
    std::vector<size_t> sharing_two;
    for (const auto& [term, weight] : centre) {
      for (const auto& [at, own] : postings_[term]) {
        similarities[at] += weight * own;
        covered[at] += weight * weight;
        if (++shared[at] == 2) sharing_two.push_back(at);
      }
    }
    std::vector<Cluster::Member> members;
    for (const size_t at : sharing_two) {
      if (similarities[at] >= near_the_centre && covered[at] >= least_of_the_centre)
        members.push_back({at, similarities[at]});
    }
    return members;
  }

  std::span<const Utterance> utterances_;
  std::vector<std::string_view> terms_;
  std::vector<TermWeights> vectors_;
  std::vector<std::vector<std::pair<size_t, double>>> postings_;
};

}  // namespace

std::vector<Cluster> clusters_of(std::span<const Utterance> utterances) {
  const UtteranceSpace space(utterances);
  std::vector<Gathering> gatherings;
  for (auto& seed : space.seeds()) {
    Gathering gathering = space.gather_around(std::move(seed));
    if (gathering.strength >= least_strength) gatherings.push_back(std::move(gathering));
  }
  std::ranges::stable_sort(gatherings, std::greater(), &Gathering::strength);

  std::vector<Cluster> clusters;
  std::vector<TermWeights> centres;
  std::set<index::RowId> taken;
  for (const Gathering& gathering : gatherings) {
    std::set<index::RowId> turns;
    for (const auto& member : gathering.members) turns.insert(utterances[member.utterance].turn);
    const auto shared = std::ranges::count_if(turns, [&](index::RowId turn) { return taken.contains(turn); });
    const auto is_alike = [&](const TermWeights& other) {
      return cosine_between(gathering.centre, other) > alike_centres;
    };
    if (static_cast<double>(shared) > most_shared_turns * static_cast<double>(turns.size()) ||
        std::ranges::any_of(centres, is_alike)) {
      continue;
    }
    taken.merge(turns);
    centres.push_back(gathering.centre);
    clusters.push_back(space.cluster_of(gathering));
  }
  return clusters;
}

}  // namespace cm::mine
