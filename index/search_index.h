// The full-text index of turns and entries. It gives matches; stages/recall ranks them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "index/database.h"

namespace cm::index {

// Indexes what was stored since the last call, in short transactions. Only reads if there is nothing new.
void update_search_index(Database& db);

struct IndexedSource {
  std::int64_t number = 0;
  std::string id;
  std::string kind;
  Time started = 0;
  Time ended = 0;
  std::int64_t turns = 0;
  std::int64_t words = 0;
  std::string parent;
};

// Of every project if none is given.
std::vector<IndexedSource> indexed_sources(Database& db, std::optional<RowId> project);

enum class Voice { person, agent, tool };

// A turn as the index knows it. All of this is packed into its FTS5 rowid, so that ranking reads no other table.
struct TurnKey {
  std::int64_t source = 0;   // IndexedSource::number
  std::int64_t ordinal = 0;  // among the source's indexed turns
  Voice voice = Voice::person;
  double words = 0;  // roughly
};

enum class TermMatch { whole, prefix };

// One thing to look for, in any of its spellings. A spelling is a run of terms.
struct Sought {
  std::vector<Strings> spellings;
  TermMatch match = TermMatch::whole;
};

// Gives `take` each matching turn of the sources numbered `first` to `last`, and how often it matches, from the last
// turn back and for as long as `take` returns true. Turns outside that range cost nothing.
void match_turns(Database& db, const Sought& sought, std::int64_t first, std::int64_t last,
                 const std::function<bool(const TurnKey&, int)>& take);
// The number of each source whose entry matches, and how often it does.
std::vector<std::pair<std::int64_t, int>> match_entries(Database& db, const Sought& sought);

struct Write {
  RowId turn = 0;
  std::string source;
  Path file;
};

// Those that took effect and have `part` as whole names in their path, newest first.
std::vector<Write> writes_with(Database& db, const Path& part);

std::optional<Turn> indexed_turn(Database& db, std::string_view source, std::int64_t ordinal);

// The words by which an entry is found.
std::string searchable_text(const Entry& entry);

}  // namespace cm::index
