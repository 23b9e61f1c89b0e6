#include "base/error.h"
#include "base/resources.h"
#include "tools/cli/command.h"
#include "tools/hook/hook.h"
#include "tools/mcp/server.h"
#include "tools/mcp/tools.h"

namespace cm::cli {
namespace {

Exit mcp_main(const Arguments& arguments) {
  if (arguments.has("--all")) fail("the server works in one project; its tools take all_projects");
  const Path folder = real_path(Places::from_environment().expand(arguments.text("--project", ".")));
  mcp::McpService service{.tools = Json::array(), .run = [&](const std::string& name, const Json& given) {
                            return mcp::run_tool(name, given, folder);
                          }};
  if (!hook::is_switched_off()) {
    service.tools = Json::parse(built_in_resource("data/mcp/tools.json"), "tools.json");
    service.instructions = overridable_resource("data/mcp/instructions.txt");
  }
  mcp::serve_mcp(std::move(service));
  return Exit::done;
}

const Registration mcp_command([] {
  return Command{"mcp",
                 Group::stages,
                 "Serve search, memories and working notes to an agent over MCP, on standard input and output",
                 "claude mcp add --scope user cm -- cm-mcp",
                 {},
                 mcp_main};
});

}  // namespace
}  // namespace cm::cli
