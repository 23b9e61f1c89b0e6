// The team file's lines as one checkout last saw them. Only a change since then acts on the store, so two working
// trees on different branches do not undo each other.
#pragma once

#include <map>
#include <string>

#include "index/projects.h"

namespace cm {

// Evidence::source of what came from a team file.
inline constexpr const char* from_team = "team";

struct KnownLine {
  std::string memory;  // its id; empty if the gate stored nothing
  Time time = 0;

  bool operator==(const KnownLine&) const = default;
};

// By wording_id().
using KnownLines = std::map<std::string, KnownLine>;

KnownLines load_known_lines(Database& db, const Location& location);
void save_known_lines(Database& db, const Location& location, const KnownLines& lines);

// Whether the memory rests on more than a team file.
bool has_own_evidence(Database& db, const Memory& memory);

}  // namespace cm
