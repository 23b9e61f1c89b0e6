// Format 1 stored a memory's status, where format 2 stores the sightings and decisions that lead to one.
#pragma once

#include <string>
#include <vector>

#include "index/database.h"

namespace cm::index {

// Grades the evidence of a format-1 memory and gives the decisions that its status implies. `row` has the memory's
// columns, as a format-1 store or export holds them.
std::vector<Decision> translate_format_1(const Json& row, std::vector<Evidence>& evidence);

// Does so for a whole store, once the scripts of format 2 have run.
void finish_format_2(Database& db);

}  // namespace cm::index
