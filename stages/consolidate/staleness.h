#pragma once

#include "index/projects.h"

namespace cm::consolidate {

// Marks a memory stale if a path, script or dependency that it relies on was deleted on the default branch, and revives
// it once that is back. Without a checkout nothing changes. `tip` is the default branch's.
void check_against_repository(index::Store& store, const index::Location& location, const std::string& tip);

}  // namespace cm::consolidate
