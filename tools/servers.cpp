// The commands that answer an agent or a browser.
#include <unistd.h>
#include <cerrno>
#include "base/error.h"
#include "base/programs.h"
#include "base/resources.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"
#include "tools/hook/call.h"
#include "tools/hook/follow_up.h"
#include "tools/hook/hook.h"
#include "tools/hook/off_switch.h"
#include "tools/hook/profile.h"
#include "tools/mcp/server.h"
#include "tools/mcp/tools.h"

namespace cm::cli {
namespace {

Exit hook_main(const Arguments& arguments) {
  if (arguments.has("--profile")) {
    index::Store store(index::Access::read);
    print_json(to_json(hook::make_profile(store, arguments.location(store))));
  } else if (arguments.has("--follow-up")) {
    hook::follow_up(arguments.text("--transcript"), arguments.text("--source"),
                    hook::moment_of(arguments.text("EVENT")) != hook::Moment::compaction);
  } else {
    hook::run_hook(arguments.text("EVENT"), arguments.text("--agent"));
  }
  return Exit::done;
}

const Registration hook_command([] {
  return Command{"hook",
                 Group::stages,
                 "Answer an agent's hook; the program cm-hook does the same, faster",
                 "cm-hook UserPromptSubmit --agent claude < payload.json",
                 {{"[EVENT]", "The agent's name for the event, or post-commit; by default the payload's"},
                  {"--agent", "The agent that calls; by default told from the payload", "NAME"},
                  {"--profile", "For cm-hook: print the project and its hook settings"},
                  {"--follow-up", "For cm-hook: store a checkpoint and start a dream that is due"},
                  {"--transcript", "With --follow-up: the conversation's file", "FILE"},
                  {"--source", "With --follow-up: the conversation's id", "ID"}},
                 hook_main};
});

Exit mcp_main(const Arguments& arguments) {
  if (arguments.has("--all")) fail("the server works in one project; its tools take all_projects");
  const Path folder = Places::from_environment().resolve(arguments.text("--project", "."));
  mcp::McpService service{.tools = Json::array(),
                          .run = [&](const std::string& name, const Json& given, const mcp::StopIfCancelled& stop) {
                            return mcp::run_tool(name, given, folder, stop);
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

// The server is a program of its own, because its HTTP library loads OpenSSL and would slow every command's start.
Exit serve_main(const Arguments& arguments) {
  constexpr std::int64_t highest_port = 65535;
  const std::int64_t port = arguments.count("--port", 0);
  if (port > highest_port) fail("--port must be at most {}", highest_port);
  Path checkout;
  {
    index::Store store(index::Access::read);
    checkout = arguments.location(store).checkout;
  }
  const Path server = our_program("cm-web");
  const std::string port_text = std::to_string(port);
  execl(server.c_str(), server.c_str(), checkout.c_str(), port_text.c_str(), arguments.json() ? "json" : "text",
        nullptr);
  fail("cannot start {}: {}", server.string(), errno_text(errno));
}

const Registration serve_command([] {
  return Command{"serve",
                 Group::everyday,
                 "Edit instruction files and review memories in your browser",
                 "cm serve\ncm serve --port 7411",
                 {{"--port", "Listen on this port of 127.0.0.1, instead of any free one", "N"}},
                 serve_main};
});

}  // namespace
}  // namespace cm::cli
