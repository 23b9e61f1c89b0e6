#include "base/error.h"
#include "base/resources.h"
#include "stages/hooks/hook.h"
#include "tools/cli/command.h"
#include "tools/mcp/server.h"
#include "tools/mcp/tools.h"

namespace cm {
namespace {

Exit run(const Arguments& arguments) {
  if (arguments.has("--all")) fail("the server works in one project; its tools take all_projects");
  const Path folder = real_path(Places::from_environment().expand(arguments.text("--project", ".")));
  McpService service{.tools = Json::array(),
                     .run = [&](const std::string& name, const Json& given) { return run_tool(name, given, folder); }};
  if (!is_switched_off()) {
    service.tools = Json::parse(built_in_resource("data/mcp/tools.json"), "tools.json");
    service.instructions = overridable_resource("data/mcp/instructions.txt");
  }
  serve_mcp(std::move(service));
  return Exit::done;
}

const Registration registration([] {
  return Command{"mcp",
                 Group::stages,
                 "Serve search, memories and working notes to an agent over MCP, on standard input and output",
                 "claude mcp add --scope user cm -- cm-mcp",
                 {},
                 run};
});

}  // namespace
}  // namespace cm
