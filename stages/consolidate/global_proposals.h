// A preference that a person has stated in several projects is proposed for the global scope. They decide in review.
#pragma once

#include <optional>
#include <vector>

#include "index/store.h"

namespace cm::consolidate {

void propose_global_preferences(index::Store& store);

// One memory for each proposal, with a `reason` that says so: that of `project`, or any if none is given.
std::vector<index::Memory> global_proposals(index::Database& db, std::optional<index::RowId> project);

void decline_global_proposal(index::Database& db, const std::string& memory);

}  // namespace cm::consolidate
