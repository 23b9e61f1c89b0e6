// Finds turns, entries and memories in the store.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "index/store.h"
#include "stages/recall/by_meaning.h"
#include "stages/recall/ranking.h"

namespace cm::recall {

enum class HitKind { turn, note, entry, memory };
constexpr auto names_of(HitKind /*tag*/) {
  return std::to_array<std::string_view>({"turn", "note", "entry", "memory"});
}

struct Search {
  std::string query;
  std::optional<index::RowId> project;  // nothing means every project
  std::string agent;                    // a kind of source, such as "claude" or "note"
  std::optional<HitKind> kind;
  std::optional<Time> since;
  std::optional<Time> until;
  size_t limit = 10;
};

// Fills in the fields agent, kind, since, until and limit from a request. Throws for a value that is not valid.
void read_filters(Search& search, const Json& request);

struct Hit {
  HitKind kind = HitKind::turn;
  std::string id;  // what pull() takes
  std::string source;
  Path project;
  Path file;
  std::int64_t line = 0;
  Time time = 0;
  double score = 0;
  std::string role;     // a turn's kind, or a memory's status
  std::string text;     // whole if it is short, else the part around the match
  std::string excerpt;  // one line around the match
};

Json to_json(const Hit& hit);
// Two lines: what it is and its id, then the excerpt.
std::string describe(const Hit& hit);

// Keep one for a batch: it sees the store as it was when each project was first searched.
class Searcher {
 public:
  explicit Searcher(index::Store& store);

  // Best first. What it returns counts as used.
  std::vector<Hit> find(const Search& search);

 private:
  struct KnownMemory {
    index::Memory memory;
    Strings terms;
  };
  const Corpus& corpus_for(const Search& search);
  std::optional<Hit> stored_hit(const index::IndexedSource& indexed, const Ranked& ranked);
  std::vector<Hit> memory_hits(const Search& search, const Query& query, const Ranking& ranking);

  index::Store& store_;
  index::Vocabulary vocabulary_;
  text::SearchAnalyser analyser_;
  MeaningSearch meaning_;
  std::map<std::string, Corpus> corpora_;
  std::map<std::optional<index::RowId>, std::vector<KnownMemory>> memories_;
};

}  // namespace cm::recall
