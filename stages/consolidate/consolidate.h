#pragma once

#include <optional>

#include "index/projects.h"

namespace cm::consolidate {

// Tidies the memories of one project, or of all, under the living Run: merges, settles conflicts, fades, checks against
// the repository and proposes global preferences. What cannot have changed since the last time is skipped. Call it
// outside any transaction.
void consolidate(index::Store& store, const std::optional<index::Location>& selection);

}  // namespace cm::consolidate
