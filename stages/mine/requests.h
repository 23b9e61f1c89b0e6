// Finds, with no model, the requests that recur in what a person typed.
#pragma once

#include <span>
#include <vector>

#include "index/routines.h"
#include "index/vocabulary.h"

namespace cm::mine {

// `prompts` are oldest first, each quoted whole. The routines have neither id nor project.
std::vector<index::Routine> recurring_requests(const index::Vocabulary& vocabulary,
                                               std::span<const index::Evidence> prompts);

}  // namespace cm::mine
