#pragma once

#include "index/projects.h"

namespace cm::consolidate {

// Notes each path, script or dependency that a memory relies on and that was deleted on the default branch, until it is
// back. Without a checkout nothing changes. `tip` is the default branch's.
void check_against_repository(index::Store& store, const index::Location& location, const std::string& tip);

}  // namespace cm::consolidate
