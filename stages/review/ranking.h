// Which waiting memories are most worth a decision.
#pragma once

#include <vector>

#include "stages/gate/claim.h"
#include "stages/review/inbox.h"

namespace cm::review {

// Orders the pending memories of one project, best first, and gives each fact one row however it was worded. Gives what
// each row is worth, from 0 to 1.
std::vector<double> rank_pending(index::Store& store, gate::LazyReader& reader, index::RowId project,
                                 std::vector<ReviewItem>& items);

}  // namespace cm::review
