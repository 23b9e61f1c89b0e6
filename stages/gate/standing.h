// What a memory's evidence entitles it to.
#pragma once

#include <span>

#include "index/records.h"

namespace cm::gate {

bool has_origin(std::span<const index::Evidence> evidence, index::Origin origin);

// The confidence of a memory once `candidate` has said the same. Only another conversation adds to it, and only a
// person's words or an outcome: a script repeats itself by nature.
double confirmed_confidence(double confidence, std::span<const index::Evidence> earlier,
                            const index::Candidate& candidate);

// From 1 to 10. It decides what fills the block's budget. `uses` counts the times that recall brought it up.
int memory_importance(const index::Memory& memory, std::span<const index::Evidence> evidence, std::int64_t uses = 0);

}  // namespace cm::gate
