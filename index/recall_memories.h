// The memories that recall may show in a project: its own, and the global ones of every project.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "index/database.h"

namespace cm {

// Active and pending; of every project if none is given.
std::vector<Memory> searchable_memories(Database& db, std::optional<RowId> project);

}  // namespace cm
