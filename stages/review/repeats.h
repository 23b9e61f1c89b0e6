// Finds where a person said again what a loaded rule says.
#pragma once

#include <span>
#include <vector>

#include "stages/gate/claim.h"
#include "stages/review/loaded_rules.h"

namespace cm::review {

// For each rule, one a turn and oldest first, whether or not its line was there yet. They are the sightings that the
// gate or a model tied to the line, and the typed clauses that have its telling words. `confidence` is 1 for one
// that is beyond doubt.
std::vector<std::vector<index::Evidence>> repeats_of(index::Database& db, gate::LazyReader& reader,
                                                     index::RowId project, std::span<const LoadedRule> rules);

}  // namespace cm::review
