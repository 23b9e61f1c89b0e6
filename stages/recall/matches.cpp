#include "stages/recall/matches.h"

#include <algorithm>

namespace cm::recall {
namespace {

// Of a want with full weight. A lighter one, such as two words in a row, gets its share.
constexpr double most_matches = 10000;
// Stepping over this many turns of other projects costs about as much as asking the index anew.
constexpr int most_skipped = 200;

void put_in_order(std::vector<Match>& found) {
  std::ranges::sort(found, {}, [](const Match& match) { return std::pair(match.turn.source, match.turn.ordinal); });
}

}  // namespace

MatchReader::MatchReader(index::Database& db, const Corpus& corpus) : db_(db), corpus_(corpus) {
  for (const auto& [number, source] : corpus) numbers_.push_back(number);
  std::ranges::sort(numbers_);
}

Matches MatchReader::read(const Want& want) const {
  Matches matches;
  auto& found = matches.found;
  for (auto end = numbers_.end(); end != numbers_.begin();) {
    const std::int64_t last = *std::prev(end);
    end = numbers_.begin();
    int skipped = 0;
    index::match_turns(db_, want, numbers_.front(), last, [&](const index::TurnKey& turn, int count) {
      if (found.empty() || found.back().turn.source != turn.source) {
        if (!corpus_.contains(turn.source)) {
          if (++skipped == most_skipped) end = std::ranges::lower_bound(numbers_, turn.source);
          return skipped < most_skipped;
        }
        if (static_cast<double>(found.size()) >= most_matches * want.weight) {
          matches.unread_to = turn.source;
          return false;
        }
        skipped = 0;
        ++matches.sources;
      }
      found.push_back({turn, count});
      return true;
    });
  }
  std::ranges::reverse(found);
  matches.turns = static_cast<double>(found.size());
  if (matches.unread_to == 0) return matches;

  double turns = 0;
  double turns_read = 0;
  for (const auto& [number, source] : corpus_) {
    turns += static_cast<double>(source.turns);
    if (number > matches.unread_to) turns_read += static_cast<double>(source.turns);
  }
  matches.turns *= turns / turns_read;
  matches.sources *= static_cast<double>(numbers_.size()) /
                     static_cast<double>(numbers_.end() - std::ranges::upper_bound(numbers_, matches.unread_to));
  return matches;
}

void MatchReader::read_also(Matches& matches, const Want& want, const std::vector<std::int64_t>& sources) const {
  const size_t before = matches.found.size();
  for (const std::int64_t source : sources) {
    if (source > matches.unread_to) continue;
    index::match_turns(db_, want, source, source, [&](const index::TurnKey& turn, int count) {
      matches.found.push_back({turn, count});
      return true;
    });
  }
  if (matches.found.size() > before) put_in_order(matches.found);
}

}  // namespace cm::recall
