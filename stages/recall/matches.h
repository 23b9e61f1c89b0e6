// The turns that have what a query wants, at a cost that stays bounded however many there are.
#pragma once

#include <unordered_map>
#include <vector>

#include "stages/recall/query.h"

namespace cm::recall {

// The sources that one search looks at, by number. How rare a word is depends on these alone.
using Corpus = std::unordered_map<std::int64_t, index::IndexedSource>;

struct Match {
  index::TurnKey turn;
  int count = 0;
};

struct Matches {
  std::vector<Match> found;    // by source and then ordinal
  std::int64_t unread_to = 0;  // the sources up to this number were not looked at
  double turns = 0;            // how many have it in the whole corpus, estimated from those that were
  double sources = 0;
};

class MatchReader {
 public:
  MatchReader(index::Database& db, const Corpus& corpus);

  // All matches of a rare want. Of a common one, those in the sources that were indexed last.
  Matches read(const Want& want) const;
  // Adds those in `sources`, if read() left them out.
  void read_also(Matches& matches, const Want& want, const std::vector<std::int64_t>& sources) const;

 private:
  index::Database& db_;
  const Corpus& corpus_;
  std::vector<std::int64_t> numbers_;  // rising
};

}  // namespace cm::recall
