// The text of the team file. Each line stands alone and a retirement is a line too, so the union of two versions,
// which is how git merges the file, is again a valid version. docs/store.md shows the format.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "index/projects.h"
#include "index/records.h"

namespace cm::publish {

struct TeamLine {
  index::Category category = index::Category::conventions;
  std::string key;
  std::string value;
  Time time = 0;            // 0 for a line written by hand
  std::int64_t number = 0;  // in the file that it was read from
};

// The same for two spellings that differ only in case, spacing or a final full stop, in every clone and fork.
std::string wording_id(std::string_view value);

// Both maps are by wording_id().
struct TeamLines {
  std::map<std::string, TeamLine> live;
  std::map<std::string, Time> retired;  // up to this time: a later line of that wording is live again
  Strings other;                        // what people wrote that is no memory

  static TeamLines parse(std::string_view text);
  // Sorted, with LF line ends.
  std::string text() const;

  // Dates the line late enough to outlive any retirement of its wording.
  void add(TeamLine line);
  void retire(const std::string& wording);
};

// The team file's lines as one checkout last saw them. Only a change since then acts on the store, so two working
// trees on different branches do not undo each other.

struct KnownLine {
  std::string memory;  // its id; empty if the gate stored nothing
  Time time = 0;

  bool operator==(const KnownLine&) const = default;
};

// By wording_id().
using KnownLines = std::map<std::string, KnownLine>;

KnownLines load_known_lines(index::Database& db, const index::Location& location);
void save_known_lines(index::Database& db, const index::Location& location, const KnownLines& lines);

// Whether git has brought back a line that was purged. One that a colleague has said since is new.
bool was_purged(index::Database& db, const index::Location& location, const TeamLine& line);

// Whether the memory rests on more than a team file.
bool has_own_evidence(index::Database& db, const index::Memory& memory);

}  // namespace cm::publish
