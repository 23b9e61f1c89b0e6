#pragma once

#include "index/database.h"

namespace cm {

// Empties the memories of every project, with their evidence. Only for a copy of the store that replays history.
void erase_memories(Database& db);

}  // namespace cm
