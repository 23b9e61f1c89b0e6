#include "stages/recall/ranking.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <tuple>

namespace cm::recall {
namespace {

// docs/recall.md says how these were chosen.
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

// What a word counts for from two turns before its own to two after. An answer follows its question, so later turns
// get more.
constexpr std::array reach_weights{0.2, 0.3, 1.0, 0.5, 0.3};
constexpr std::int64_t reach = 2;

double rarity(double total, double with_word) {
  return std::log(1 + (total - with_word + 0.5) / (with_word + 0.5));
}

double saturated(double count, double saturation) {
  return count * (saturation + 1) / (count + saturation);
}

double length_factor(double length, double mean, double effect) {
  return 1 - effect + effect * length / std::max(mean, 1.0);
}

struct Count {
  std::int64_t row = 0;
  int count = 0;
};

// Reads each term's postings once.
class Occurrences {
 public:
  using Read = std::vector<index::Posting> (*)(index::Database&, const std::string&, index::TermMatch);
  Occurrences(index::Database& db, Read read, std::function<bool(std::int64_t)> is_searched)
      : db_(db), read_(read), is_searched_(std::move(is_searched)) {}

  // How often each row has the want, in its commonest spelling there. In order of row.
  std::vector<Count> count(const Want& want) {
    std::vector<Count> counts;
    for (const auto& spelling : want.spellings) {
      const auto earlier = std::ssize(counts);
      for (const auto& start : starts_of(spelling, want.match)) {
        if (std::ssize(counts) == earlier || counts.back().row != start.row) counts.push_back({start.row});
        ++counts.back().count;
      }
      std::inplace_merge(counts.begin(), counts.begin() + earlier, counts.end(), [](const Count& a, const Count& b) {
        return std::tie(a.row, b.count) < std::tie(b.row, a.count);
      });
    }
    counts.erase(std::ranges::unique(counts, {}, &Count::row).begin(), counts.end());
    return counts;
  }

 private:
  const std::vector<index::Posting>& postings(const std::string& term, index::TermMatch match) {
    const auto [found, is_new] = known_.try_emplace({term, match});
    if (is_new) {
      found->second = read_(db_, term, match);
      std::erase_if(found->second, [&](const index::Posting& posting) { return !is_searched_(posting.row); });
    }
    return found->second;
  }

  std::vector<index::Posting> starts_of(const Strings& spelling, index::TermMatch match) {
    std::vector<index::Posting> starts = postings(spelling.front(), match);
    for (int step = 1; step < std::ssize(spelling) && !starts.empty(); ++step) {
      const auto& later = postings(spelling[static_cast<size_t>(step)], index::TermMatch::whole);
      std::vector<index::Posting> going_on;
      auto next = later.begin();
      for (const auto& start : starts) {
        const std::pair wanted(start.row, start.offset + step);
        while (next != later.end() && std::pair(next->row, next->offset) < wanted) ++next;
        if (next != later.end() && std::pair(next->row, next->offset) == wanted) going_on.push_back(start);
      }
      starts = std::move(going_on);
    }
    return starts;
  }

  index::Database& db_;
  Read read_;
  std::function<bool(std::int64_t)> is_searched_;
  std::map<std::pair<std::string, index::TermMatch>, std::vector<index::Posting>> known_;
};

// A word may be in a hundred thousand turns, so these are kept in sorted vectors and walked, never looked up.
class Ranker {
 public:
  Ranker(index::Database& db, const Corpus& corpus)
      : corpus_(corpus),
        in_turns_(db, index::turn_postings,
                  [this](std::int64_t row) { return is_searched(index::source_of_turn_key(row)); }),
        in_entries_(db, index::entry_postings, [this](std::int64_t row) { return is_searched(row); }) {
    for (const auto& [number, source] : corpus) {
      turn_count_ += static_cast<double>(source.turns);
      word_count_ += static_cast<double>(source.words);
      if (number >= std::ssize(searched_)) searched_.resize(static_cast<size_t>(number) + 1);
      searched_[static_cast<size_t>(number)] = true;
    }
  }

  // Returns what the want is worth.
  double add(const Want& want) {
    const std::vector<Count> counts = in_turns_.count(want);
    const double worth = want.weight * rarity(turn_count_, static_cast<double>(counts.size()));
    std::vector<Share> shares;
    shares.reserve(counts.size());
    std::vector<Share> in_source;
    for (const auto& [row, count] : counts) {
      const index::TurnKey turn = index::unpack_turn_key(row);
      const double weighted = count * (turn.is_talk ? 1 : tool_event_weight);
      shares.push_back({(turn.source << ordinal_bits) + turn.ordinal,
                        weighted / length_factor(turn.words, word_count_ / turn_count_, turn_length_effect)});
      if (in_source.empty() || in_source.back().place != turn.source) in_source.push_back({turn.source});
      in_source.back().amount += weighted;
    }
    in_turns_by_want_.emplace_back(worth, std::move(shares));
    add_to_sources(want, in_source);
    for (const auto& [source, count] : in_entries_.count(want)) {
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
  std::vector<Ranked> results(size_t most) {
    std::vector<Share> turns = matched_turns();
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
    // Of equals, the source that was read last comes first.
    const auto is_better = [](const Ranked& a, const Ranked& b) {
      return std::tie(b.score, b.source, a.ordinal) < std::tie(a.score, a.source, b.ordinal);
    };
    if (all.size() > most) {
      std::ranges::nth_element(all, all.begin() + static_cast<std::ptrdiff_t>(most), is_better);
      all.resize(most);
    }
    std::ranges::sort(all, is_better);
    return all;
  }

 private:
  static constexpr int ordinal_bits = 32;

  struct Share {
    std::int64_t place = 0;  // a source's number, alone or above a turn's ordinal
    double amount = 0;
  };

  bool is_searched(std::int64_t source) const {
    return source < std::ssize(searched_) && searched_[static_cast<size_t>(source)];
  }

  std::vector<Share> matched_turns() const {
    std::vector<Share> turns;
    for (const auto& [worth, shares] : in_turns_by_want_) {
      const auto earlier = std::ssize(turns);
      for (const auto& share : shares) turns.push_back({share.place});
      std::ranges::inplace_merge(turns, turns.begin() + earlier, {}, &Share::place);
      turns.erase(std::ranges::unique(turns, {}, &Share::place).begin(), turns.end());
    }
    return turns;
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

  void add_to_sources(const Want& want, const std::vector<Share>& counts) {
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
  std::vector<bool> searched_;                                           // by source number
  std::vector<std::pair<double, std::vector<Share>>> in_turns_by_want_;  // with the want's worth
  std::unordered_map<std::int64_t, double> source_scores_;
  std::unordered_map<std::int64_t, double> entry_scores_;
};

}  // namespace

Ranking rank(index::Database& db, const Corpus& corpus, const Query& query, size_t most) {
  Ranker ranker(db, corpus);
  Ranking ranking;
  for (const auto& want : query.wants) ranking.worth.push_back(ranker.add(want));
  if (query.period) ranker.add_date(query);
  ranking.results = ranker.results(most);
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

}  // namespace cm::recall
