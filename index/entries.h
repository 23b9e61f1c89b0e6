#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "index/database.h"

namespace cm {

// Its concepts must already be canonical.
void save_entry(Database& db, const Entry& entry);
std::optional<Entry> find_entry(Database& db, std::string_view source);
// Oldest source first; of every project if none is given.
std::vector<Entry> list_entries(Database& db, std::optional<RowId> project = std::nullopt);

}  // namespace cm
