#pragma once

#include <vector>

#include "index/projects.h"

namespace cm {

// The project's conversations whose files were written to last, read or not, the latest first. Without subagents.
std::vector<Source> latest_conversations(Store& store, const Location& location, size_t most);

}  // namespace cm
