#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "index/database.h"

namespace cm {

void save_source(Database& db, const Source& source);
std::optional<Source> find_source(Database& db, std::string_view id);
// Oldest first; of every project if none is given.
std::vector<Source> list_sources(Database& db, std::optional<RowId> project = std::nullopt);
std::vector<Source> children_of(Database& db, std::string_view id);
// By its id, a unique start of it with or without the kind, or its entry's slug. Throws if none or several match.
Source resolve_source(Database& db, std::string_view name);

// Gives the turn its id. Returns false, storing nothing, if it is a replay of a stored turn.
bool add_turn(Database& db, Turn& turn);
// In reading order.
std::vector<Turn> turns_of(Database& db, std::string_view source);

// Removes a source's turns, entry and evidence, the memories that rest on it alone, and their traces in the log.
void purge_source_text(Database& db, std::string_view source);

}  // namespace cm
