#pragma once

#include <string_view>

#include "base/json.h"

namespace cm::serve {

// Markdown as nested {tag, children}, where a child is such a node or a text. The page builds elements from it, so
// nothing is ever parsed as HTML: raw HTML stays text, and links and images keep only their words.
// A numbered list also has its `start`.
Json preview_tree(std::string_view markdown);

}  // namespace cm::serve
