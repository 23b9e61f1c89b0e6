// Ties a memory from outside to the words that a person typed, so that no model or agent can invent one.
#pragma once

#include <span>
#include <string>

#include "stages/gate/claim.h"

namespace cm::gate {

// Finds the quote in a typed turn and fills in the evidence. If that turn and its context do not visibly support the
// value, lowers its grade and sets `doubt`. Returns why the memory is refused and how to correct it; empty if it is not refused.
std::string ground(const index::Vocabulary& vocabulary, const ClaimReader& reader, const index::Source& source,
                   std::span<const index::Turn> turns, index::Candidate& candidate);

}  // namespace cm::gate
