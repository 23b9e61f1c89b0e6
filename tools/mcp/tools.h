// What the tools of data/mcp/tools.json do. Each call opens the store anew, so an idle server holds no lock and never
// has old settings.
#pragma once

#include <string>
#include <string_view>

#include "base/files.h"
#include "base/json.h"
#include "tools/mcp/server.h"

namespace cm::mcp {

// The text for the model. The arguments fit the tool's schema. Throws with a message for the model.
std::string run_tool(std::string_view name, const Json& arguments, const Path& folder,
                     const StopIfCancelled& stop_if_cancelled);

}  // namespace cm::mcp
