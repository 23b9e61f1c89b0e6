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

// What the entries of a project's earlier sources already cover. Later sources are ignored, so that a source which is
// dreamt again gets the same answers.

bool is_covered_earlier(Database& db, const Source& source, std::string_view concept_name);

// Whether one earlier flagship covers all of these concepts. There must be at least one.
bool has_earlier_flagship_on(Database& db, const Source& source, const Strings& concepts);

}  // namespace cm::index
