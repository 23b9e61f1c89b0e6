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
  Path file;    // only conversations that changed it; with no query, what was asked for in them
  Path folder;  // where a relative `file` starts
};

// Fills in the fields agent, kind, since, until, limit and file from a request. Throws for a value that is not valid.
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
  std::string excerpt;  // one line around the match, with the matching words marked
  Strings changed;      // in a search by file alone, the files that this request led to

  // Of the conversation that it lies in. A memory has none.
  std::string conversation;
  std::string title;
  std::string resume;
};

Json to_json(const Hit& hit);
// Each conversation once, where its best hit stands: its title, its hits, and the way back into it.
std::string describe(const std::vector<Hit>& hits);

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
  std::vector<index::Write> writes_for(const Search& search);
  std::vector<Hit> ranked_hits(const Search& search, const Query& query);
  std::vector<Hit> request_hits(const Search& search);
  void name_conversations(std::vector<Hit>& hits);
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
