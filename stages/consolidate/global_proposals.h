// A preference that a person has stated in several projects is proposed for the global scope. They decide in review.
#pragma once

#include <optional>
#include <vector>

#include "index/store.h"

namespace cm {

void propose_global_preferences(Store& store);

// One memory for each proposal, with a `reason` that says so: that of `project`, or any if none is given.
std::vector<Memory> global_proposals(Database& db, std::optional<RowId> project);
bool is_proposed_for_global(Database& db, const Memory& memory);

void decline_global_proposal(Database& db, const std::string& memory);

}  // namespace cm
