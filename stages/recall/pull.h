// More of what a search found.
#pragma once

#include <string>
#include <string_view>

#include "index/store.h"

namespace cm::recall {

// A turn's id in search results: "t12".
std::string turn_name(index::RowId turn);

// A turn's text with its detail, where that is part of what happened.
std::string full_text(const index::Turn& turn);

// A turn with `around` turns on each side, a memory with its evidence, or a source's digest with its prompts.
// Counts as use. Throws if the id names nothing.
std::string pull(index::Store& store, std::string_view id, size_t around);

}  // namespace cm::recall
