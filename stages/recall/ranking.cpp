#include "stages/recall/ranking.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace cm::recall {
namespace {

// Tuned with the benchmarks of docs/figures.md.
constexpr double turn_saturation = 0.9;
constexpr double turn_length_effect = 0.15;
constexpr double source_saturation = 3;
constexpr double source_length_effect = 0.6;
constexpr double source_weight = 0.8;
constexpr double typed_saturation = 1.2;
constexpr double typed_length_effect = 0.3;
constexpr double typed_weight = 0.5;
constexpr double date_weight = 8;
constexpr double days_told_after = 7;
constexpr double entry_weight = 0.5;
constexpr double tool_event_weight = 0.6;
constexpr double subagent_weight = 0.8;
constexpr double memory_weight = 3;

// So many of the best sources are looked at again for the words that were too common to read everywhere.
constexpr size_t second_looks = 30;

// What a word counts for from three turns before its own to three after. An answer follows its question, so later turns
// get more.
constexpr std::array reach_weights{0.1, 0.2, 0.3, 1.0, 0.5, 0.3, 0.1};
constexpr std::int64_t reach = 3;

double rarity(double total, double with_word) {
  return std::log(1 + (total - with_word + 0.5) / (with_word + 0.5));
}

double saturated(double count, double saturation) {
  return count * (saturation + 1) / (count + saturation);
}

double length_factor(double length, double mean, double effect) {
  return 1 - effect + effect * length / std::max(mean, 1.0);
}

using EntryMatches = std::vector<std::pair<std::int64_t, int>>;

// Matches are kept in sorted vectors and walked, never looked up.
class Ranker {
 public:
  explicit Ranker(const Corpus& corpus) : corpus_(corpus) {
    for (const auto& [number, source] : corpus) {
      turn_count_ += static_cast<double>(source.turns);
      word_count_ += static_cast<double>(source.words);
    }
  }

  // Returns what the want is worth.
  double add(const Want& want, const Matches& matches, const EntryMatches& in_entries) {
    const double worth = want.weight * rarity(turn_count_, matches.turns);
    std::vector<Share> shares;
    shares.reserve(matches.found.size());
    std::vector<Share> in_source;
    std::vector<Share> in_typed;
    for (const auto& [turn, count] : matches.found) {
      const double weighted = count * (turn.voice == index::Voice::tool ? tool_event_weight : 1);
      shares.push_back({(turn.source << ordinal_bits) + turn.ordinal,
                        weighted / length_factor(turn.words, word_count_ / turn_count_, turn_length_effect)});
      if (in_source.empty() || in_source.back().place != turn.source) in_source.push_back({turn.source});
      in_source.back().amount += weighted;
      if (turn.voice != index::Voice::person) continue;
      if (in_typed.empty() || in_typed.back().place != turn.source) in_typed.push_back({turn.source});
      in_typed.back().amount += count;
    }
    if (!want.is_hint) add_matched(shares);
    // Of the sources that were not read, as many are taken to have it typed as of those that were.
    const double typed_share =
        static_cast<double>(in_typed.size()) / std::max<double>(static_cast<double>(in_source.size()), 1);
    add_to_typed(want.weight * rarity(static_cast<double>(corpus_.size()), matches.sources * typed_share), in_typed);
    in_turns_by_want_.emplace_back(worth, std::move(shares));
    add_to_sources(want.weight * rarity(static_cast<double>(corpus_.size()), matches.sources), in_source);
    if (want.is_hint) return worth;
    for (const auto& [source, count] : in_entries) {
      entry_scores_[source] += entry_weight * worth * saturated(count, turn_saturation);
    }
    return worth;
  }

  void add_date(const Query& query) {
    for (const auto& [number, source] : corpus_) {
      const double days = static_cast<double>(query.period->distance_to(source.started, source.ended)) / one_day;
      source_scores_[number] += date_weight * std::exp(days < 0 ? days : -days / days_told_after);
      if (query.is_only_a_date && days == 0) entry_scores_[number] += date_weight;
    }
  }

  // Only a turn that itself has some of the query is a result.
  std::vector<Ranked> results() {
    std::vector<Share>& turns = matched_;
    for (const auto& [worth, shares] : in_turns_by_want_) add_to_turns(turns, worth, shares);
    std::vector<Ranked> all;
    all.reserve(turns.size() + entry_scores_.size());
    double source_score = 0;
    for (const auto& [place, score] : turns) {
      const std::int64_t source = place >> ordinal_bits;
      if (all.empty() || all.back().source != source) source_score = source_scores_[source];
      all.push_back({source, place - (source << ordinal_bits), score + source_score});
    }
    for (const auto& [source, score] : entry_scores_)
      all.push_back({source, Ranked::entry, score + source_scores_[source]});
    for (auto& ranked : all) {
      if (!corpus_.at(ranked.source).parent.empty()) ranked.score *= subagent_weight;
    }
    // Of equals, the source that was read last comes first.
    const auto is_better = [](const Ranked& a, const Ranked& b) {
      return std::tie(b.score, b.source, a.ordinal) < std::tie(a.score, a.source, b.ordinal);
    };
    std::ranges::sort(all, is_better);
    return all;
  }

 private:
  static constexpr int ordinal_bits = 32;

  struct Share {
    std::int64_t place = 0;  // a source's number, alone or above a turn's ordinal
    double amount = 0;
  };

  void add_matched(const std::vector<Share>& shares) {
    const auto earlier = std::ssize(matched_);
    for (const auto& share : shares) matched_.push_back({share.place});
    std::ranges::inplace_merge(matched_, matched_.begin() + earlier, {}, &Share::place);
    matched_.erase(std::ranges::unique(matched_, {}, &Share::place).begin(), matched_.end());
  }

  static void add_to_turns(std::vector<Share>& turns, double worth, const std::vector<Share>& shares) {
    auto first = shares.begin();
    for (auto& [place, score] : turns) {
      while (first != shares.end() && first->place < place - reach) ++first;
      double around = 0;
      for (auto near = first; near != shares.end() && near->place <= place + reach; ++near) {
        around += reach_weights[static_cast<size_t>(place - near->place + reach)] * near->amount;
      }
      if (around > 0) score += worth * saturated(around, turn_saturation);
    }
  }

  void add_to_sources(double worth, const std::vector<Share>& counts) {
    const auto sources = static_cast<double>(corpus_.size());
    for (const auto& [number, count] : counts) {
      const double length =
          length_factor(static_cast<double>(corpus_.at(number).words), word_count_ / sources, source_length_effect);
      source_scores_[number] += source_weight * worth * saturated(count / length, source_saturation);
    }
  }

  // People look for a conversation by what they said in it, which is a small part of it.
  void add_to_typed(double worth, const std::vector<Share>& counts) {
    const double mean = word_count_ / static_cast<double>(corpus_.size());
    for (const auto& [number, count] : counts) {
      const double length = length_factor(static_cast<double>(corpus_.at(number).words), mean, typed_length_effect);
      source_scores_[number] += typed_weight * worth * saturated(count / length, typed_saturation);
    }
  }

  const Corpus& corpus_;
  std::vector<Share> matched_;  // the turns that are results
  double turn_count_ = 0;
  double word_count_ = 0;
  std::vector<std::pair<double, std::vector<Share>>> in_turns_by_want_;  // with the want's worth
  std::unordered_map<std::int64_t, double> source_scores_;
  std::unordered_map<std::int64_t, double> entry_scores_;
};

std::vector<std::int64_t> best_sources(const std::vector<Ranked>& results) {
  std::vector<std::int64_t> best;
  for (auto ranked = results.begin(); ranked != results.end() && best.size() < second_looks; ++ranked) {
    if (std::ranges::find(best, ranked->source) == best.end()) best.push_back(ranked->source);
  }
  return best;
}

}  // namespace

Ranking rank(index::Database& db, const Corpus& corpus, const Query& query) {
  const MatchReader reader(db, corpus);
  std::vector<Matches> in_turns;
  std::vector<EntryMatches> in_entries;
  for (const auto& want : query.wants) {
    in_turns.push_back(reader.read(want));
    std::erase_if(in_entries.emplace_back(index::match_entries(db, want)),
                  [&](const auto& match) { return !corpus.contains(match.first); });
  }
  const auto scored = [&] {
    Ranker ranker(corpus);
    Ranking ranking;
    for (size_t at = 0; at < query.wants.size(); ++at) {
      ranking.worth.push_back(ranker.add(query.wants[at], in_turns[at], in_entries[at]));
    }
    if (query.period) ranker.add_date(query);
    ranking.results = ranker.results();
    return ranking;
  };
  if (std::ranges::any_of(in_turns, [](const Matches& matches) { return matches.unread_to > 0; })) {
    const std::vector<std::int64_t> best = best_sources(scored().results);
    for (size_t at = 0; at < query.wants.size(); ++at) reader.read_also(in_turns[at], query.wants[at], best);
  }
  return scored();
}

double memory_score(const Ranking& ranking, const Query& query, const Strings& memory_terms) {
  double found = 0;
  double words = 0;
  double words_found = 0;
  for (size_t index = 0; index < query.wants.size(); ++index) {
    const bool occurs = query.wants[index].occurs_in(memory_terms);
    if (occurs) found += ranking.worth[index];
    if (query.wants[index].weight < 1) continue;
    ++words;
    if (occurs) ++words_found;
  }
  if (words_found == 0) return 0;
  const double share = words_found / words;
  return memory_weight * found * share;
}

}  // namespace cm::recall
