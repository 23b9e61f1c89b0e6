#pragma once

#include <optional>

#include "index/projects.h"

namespace cm::consolidate {

// Checks the memories of one project, or of all, against the repository, settles their standing and proposes global
// preferences, under the living Run. What cannot have changed is skipped. Gives lines for people, as gate::settle does.
Strings consolidate(index::Store& store, const std::optional<index::Location>& selection);

}  // namespace cm::consolidate
