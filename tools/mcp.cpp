#include "base/error.h"
#include "tools/cli/command.h"
#include "tools/mcp/server.h"

namespace cm {
namespace {

Exit run(const Arguments& arguments) {
  if (arguments.has("--all")) fail("the server works in one project; its tools take all_projects");
  serve_mcp(real_path(Places::from_environment().expand(arguments.text("--project", "."))));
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
