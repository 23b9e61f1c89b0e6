// Merging a draft with another change. Each conflict mark that this leaves is labelled, so that it can be told from
// an example in a code block or a heading's underline, even when the marks around it are gone.
#pragma once

#include <vector>

#include "base/diff.h"
#include "text/block.h"

namespace cm::serve {

Merged merge_draft(std::string_view base, std::string_view mine, std::string_view other);

// One for each conflict that still has a mark.
std::vector<text::MarkerProblem> unsettled_conflicts(std::string_view draft);

}  // namespace cm::serve
