#pragma once

#include "base/json.h"

namespace cm::mcp {

// Throws, naming the argument, unless they fit a tool's input schema. Knows as much of JSON Schema as
// data/mcp/tools.json uses. Null counts as left out.
void check_arguments(const Json& arguments, const Json& schema);

}  // namespace cm::mcp
