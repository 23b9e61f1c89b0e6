// The full-text index of turns and entries. It gives postings; stages/recall ranks them.
#pragma once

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
};

// Of every project if none is given.
std::vector<IndexedSource> indexed_sources(Database& db, std::optional<RowId> project);

// A turn as the index knows it. All of this is packed into its FTS5 rowid, so that ranking reads no other table.
struct TurnKey {
  std::int64_t source = 0;   // IndexedSource::number
  std::int64_t ordinal = 0;  // among the source's indexed turns
  bool is_talk = false;      // a message, and not a tool event
  double words = 0;          // roughly
};
TurnKey unpack_turn_key(std::int64_t rowid);
std::int64_t source_of_turn_key(std::int64_t rowid);

struct Posting {
  std::int64_t row = 0;  // a packed TurnKey, or for an entry its source's number
  int offset = 0;
};

enum class TermMatch { whole, prefix };

// One for each occurrence, by row and then offset.
std::vector<Posting> turn_postings(Database& db, const std::string& term, TermMatch match);
std::vector<Posting> entry_postings(Database& db, const std::string& term, TermMatch match);

std::optional<Turn> indexed_turn(Database& db, std::string_view source, std::int64_t ordinal);

// The words by which an entry is found.
std::string searchable_text(const Entry& entry);

}  // namespace cm::index
