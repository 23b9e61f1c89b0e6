#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "index/database.h"

namespace cm {

struct Mention {
  std::string source;
  std::string slug;
  std::string thesis;
  int importance = 0;
  Strings sections;  // those that cover the concept; none if only the whole does
};

// The entries that cover a canonical concept, the most important first. Of every project if none is given.
std::vector<Mention> mentions_of(Database& db, std::string_view canonical_name, std::optional<RowId> project);

// How many entries cover each concept.
std::map<std::string, std::int64_t> mention_counts(Database& db, std::optional<RowId> project);

}  // namespace cm
