// Which conversations changed a file, and what the person had asked for.
#pragma once

#include <optional>
#include <vector>

#include "index/search_index.h"
#include "index/store.h"

namespace cm::recall {

// The writes to a file or below a folder, in every checkout of its project, newest first. A relative path is taken
// from `folder`; if no such file is or was there, it stands for any path with those names in it.
std::vector<index::Write> writes_to(index::Store& store, const Path& path, const Path& folder,
                                    std::optional<index::RowId> project);

// Of a conversation's typed turns, the last before `write` that says what to do, which "go ahead" does not. Null if
// nothing was typed before it.
const index::Turn* request_behind(const std::vector<index::Turn>& typed, const index::Turn& write);

}  // namespace cm::recall
