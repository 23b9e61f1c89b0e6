#include "stages/recall/ranking.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>

namespace cm {
namespace {

// docs/search.md says how these were chosen.
constexpr double turn_saturation = 1.2;
constexpr double turn_length_effect = 0.3;
constexpr double source_saturation = 2;
constexpr double source_length_effect = 0.6;
constexpr double source_weight = 0.8;
constexpr double date_weight = 8;
constexpr double days_told_after = 7;
constexpr double entry_weight = 0.7;
constexpr double tool_event_weight = 0.6;
constexpr double memory_weight = 3;

// What a word counts for in the turns around its own. An answer follows its question, so later turns get more.
struct Reach {
  int step;
  double weight;
};
constexpr std::array reaches{Reach{-2, 0.2}, Reach{-1, 0.3}, Reach{0, 1}, Reach{1, 0.5}, Reach{2, 0.3}};

double rarity(double total, double with_word) {
  return std::log(1 + (total - with_word + 0.5) / (with_word + 0.5));
}

double saturated(double count, double saturation) {
  return count * (saturation + 1) / (count + saturation);
}

double length_factor(double length, double mean, double effect) {
  return 1 - effect + effect * length / std::max(mean, 1.0);
}

// Reads each term's postings once.
class Occurrences {
 public:
  using Read = std::vector<Posting> (*)(Database&, const std::string&, TermMatch);
  Occurrences(Database& db, Read read) : db_(db), read_(read) {}

  // How often each row has the want.
  std::map<std::int64_t, int> count(const Want& want) {
    std::map<std::int64_t, int> counts;
    for (const auto& spelling : want.spellings) {
      std::map<std::int64_t, int> own;
      for (const auto& start : postings(spelling.front(), want.match)) {
        if (goes_on(spelling, start)) ++own.try_emplace(own.end(), start.row)->second;
      }
      if (counts.empty()) counts.swap(own);
      for (const auto& [row, count] : own) counts[row] = std::max(counts[row], count);
    }
    return counts;
  }

 private:
  const std::vector<Posting>& postings(const std::string& term, TermMatch match) {
    const auto [found, is_new] = known_.try_emplace({term, match});
    if (is_new) found->second = read_(db_, term, match);
    return found->second;
  }

  bool goes_on(const Strings& spelling, Posting place) {
    const auto before = [](const Posting& a, const Posting& b) {
      return std::tie(a.row, a.offset) < std::tie(b.row, b.offset);
    };
    return std::all_of(spelling.begin() + 1, spelling.end(), [&](const std::string& term) {
      const auto& all = postings(term, TermMatch::whole);
      ++place.offset;
      return std::binary_search(all.begin(), all.end(), place, before);
    });
  }

  Database& db_;
  Read read_;
  std::map<std::pair<std::string, TermMatch>, std::vector<Posting>> known_;
};

class Ranker {
 public:
  Ranker(Database& db, const Corpus& corpus)
      : corpus_(corpus), in_turns_(db, turn_postings), in_entries_(db, entry_postings) {
    for (const auto& [number, source] : corpus) {
      turn_count_ += static_cast<double>(source.turns);
      word_count_ += static_cast<double>(source.words);
    }
  }

  // Returns what the want is worth.
  double add(const Want& want) {
    auto counts = in_turns_.count(want);
    std::erase_if(counts, [&](const auto& row) { return !corpus_.contains(unpack_turn_key(row.first).source); });
    const double worth = want.weight * rarity(turn_count_, static_cast<double>(counts.size()));
    std::unordered_map<std::int64_t, double> around;
    std::map<std::int64_t, double> in_source;
    for (const auto& [row, count] : counts) {
      const TurnKey turn = unpack_turn_key(row);
      const double weighted = count * (turn.is_talk ? 1 : tool_event_weight);
      const double share = weighted / length_factor(turn.words, word_count_ / turn_count_, turn_length_effect);
      for (const auto& [step, weight] : reaches) around[place_of(turn) + step] += weight * share;
      in_source[turn.source] += weighted;
      matched_.try_emplace(place_of(turn), turn);
    }
    for (const auto& [place, count] : around) turn_scores_[place] += worth * saturated(count, turn_saturation);
    add_to_sources(want, in_source);
    for (const auto& [source, count] : in_entries_.count(want)) {
      if (corpus_.contains(source)) entry_scores_[source] += entry_weight * worth * saturated(count, turn_saturation);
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
    std::vector<Ranked> all;
    all.reserve(matched_.size() + entry_scores_.size());
    for (const auto& [place, turn] : matched_) {
      all.push_back({turn.source, turn.ordinal, turn_scores_[place] + source_scores_[turn.source]});
    }
    for (const auto& [source, score] : entry_scores_)
      all.push_back({source, Ranked::entry, score + source_scores_[source]});
    // Of equals, the source that was read last comes first.
    std::sort(all.begin(), all.end(), [](const Ranked& a, const Ranked& b) {
      return std::tie(b.score, b.source, a.ordinal) < std::tie(a.score, a.source, b.ordinal);
    });
    return all;
  }

 private:
  static std::int64_t place_of(const TurnKey& turn) { return (turn.source << 32) + turn.ordinal; }

  void add_to_sources(const Want& want, const std::map<std::int64_t, double>& counts) {
    const auto sources = static_cast<double>(corpus_.size());
    const double worth = source_weight * want.weight * rarity(sources, static_cast<double>(counts.size()));
    for (const auto& [number, count] : counts) {
      const double length =
          length_factor(static_cast<double>(corpus_.at(number).words), word_count_ / sources, source_length_effect);
      source_scores_[number] += worth * saturated(count / length, source_saturation);
    }
  }

  const Corpus& corpus_;
  Occurrences in_turns_;
  Occurrences in_entries_;
  double turn_count_ = 0;
  double word_count_ = 0;
  std::unordered_map<std::int64_t, TurnKey> matched_;
  std::unordered_map<std::int64_t, double> turn_scores_;
  std::unordered_map<std::int64_t, double> source_scores_;
  std::unordered_map<std::int64_t, double> entry_scores_;
};

}  // namespace

Ranking rank(Database& db, const Corpus& corpus, const Query& query) {
  Ranker ranker(db, corpus);
  Ranking ranking;
  for (const auto& want : query.wants) ranking.worth.push_back(ranker.add(want));
  if (query.period) ranker.add_date(query);
  ranking.results = ranker.results();
  return ranking;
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

}  // namespace cm
