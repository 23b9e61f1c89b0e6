// The Model Context Protocol over standard input and output: JSON-RPC, one message a line.
#pragma once

#include <functional>
#include <string>

#include "base/json.h"

namespace cm::mcp {

// Throws if the client has cancelled the call. A tool asks while it waits, and before it writes.
using StopIfCancelled = std::function<void()>;

struct McpService {
  Json tools;  // as tools/list gives them
  std::string instructions;
  // Gets a tool's name and arguments that fit its schema. Gives the text for the model, or throws it.
  std::function<std::string(const std::string&, const Json&, const StopIfCancelled&)> run;
};

// Answers until the input ends. Tools run one at a time and in order; other requests do not wait for them.
void serve_mcp(McpService service);

}  // namespace cm::mcp
