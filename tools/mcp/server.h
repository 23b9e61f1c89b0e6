// The Model Context Protocol over standard input and output: JSON-RPC, one message a line.
#pragma once

#include <functional>
#include <string>

#include "base/json.h"

namespace cm::mcp {

struct McpService {
  Json tools;  // as tools/list gives them
  std::string instructions;
  // Gets a tool's name and arguments that fit its schema. Gives the text for the model, or throws it.
  std::function<std::string(const std::string&, const Json&)> run;
};

// Answers until the input ends.
void serve_mcp(McpService service);

}  // namespace cm::mcp
