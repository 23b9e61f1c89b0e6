#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/database.h"

namespace cm::index {

// Its concepts must already be canonical.
void save_entry(Database& db, const Entry& entry);
std::optional<Entry> find_entry(Database& db, std::string_view source);
// Oldest source first; of every project if none is given.
std::vector<Entry> list_entries(Database& db, std::optional<RowId> project = std::nullopt);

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

// The projects whose entries or aliases have changed since mark_weighed().
std::vector<RowId> unweighed_projects(Database& db);
void mark_weighed(Database& db, RowId project);

}  // namespace cm::index
