#pragma once

#include <optional>
#include <vector>

#include "index/database.h"

namespace cm {

void save_idea(Database& db, const Idea& idea);
// Oldest first, in every status; of every project if none is given.
std::vector<Idea> list_ideas(Database& db, std::optional<RowId> project = std::nullopt);

}  // namespace cm
