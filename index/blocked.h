// Candidates that the gate called duplicates, kept with their closest lines so that a person can overrule it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/database.h"

namespace cm {

struct Blocked {
  std::string id;  // the one that it would have as a memory
  RowId project = 0;
  Candidate candidate;
  Json matches;  // closest first
  Time time = 0;
};

// The first record under an id stays.
void add_blocked(Database& db, const Blocked& blocked);
void remove_blocked(Database& db, std::string_view id);
// Oldest first; of every project if none is given.
std::vector<Blocked> list_blocked(Database& db, std::optional<RowId> project = std::nullopt);

}  // namespace cm
