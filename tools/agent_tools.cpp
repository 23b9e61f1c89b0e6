// What an outside agent is given to dream with: its tools and its prompts.
#include "base/process.h"
#include "base/programs.h"
#include "stages/model/agent.h"
#include "stages/model/prompts.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"
#include "tools/mcp/server.h"

namespace cm::cli {
namespace {

Json describe_tool(const Strings& commands) {
  const Json schema = model::object_schema({{"words", model::list_schema(model::plain_schema("string"))},
                                            {"input", model::plain_schema("string")}})
                          .set("required", Strings{"words"});
  const std::string description = fmt::format(
      "Runs one of {}. `words` is the command and its arguments; `input` is its standard input.", join(commands, ", "));
  return Json::object({{"name", "run"}, {"description", description}, {"inputSchema", schema}});
}

std::string run_command(const Strings& commands, const Json& given) {
  Strings words = given["words"].texts();
  if (words.empty() || !contains(commands, words.front())) {
    fail("`words` must be a list with one word in each item, and the first must be one of {}", join(commands, ", "));
  }
  words.front() = our_program(words.front());
  const ProcessResult result = run_process({.arguments = words, .input = given["input"].text()});
  if (result.timed_out) fail("the command timed out");
  if (!result.ok()) fail("Exit {}\n{}{}", result.exit_code, result.output, result.errors);
  return result.output + result.errors;
}

Exit agent_tools_main(const Arguments& arguments) {
  const Strings commands = model::tools_of_prompt(arguments.text("PROMPT"));
  mcp::serve_mcp({.tools = Json::array({describe_tool(commands)}),
                  .run = [&](const std::string& /*name*/, const Json& given, const mcp::StopIfCancelled& /*stop*/) {
                    return run_command(commands, given);
                  }});
  return Exit::done;
}

const Registration agent_tools_command([] {
  return Command{"agent-tools",
                 Group::stages,
                 "Serve the commands that a prompt names over MCP, to an agent with no shell",
                 "cm agent-tools dream",
                 {{"PROMPT", "The prompt's name"}},
                 agent_tools_main};
});

Exit prompt_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const Strings names = arguments.has("NAME") ? arguments.list("NAME") : model::prompt_names();
  for (const auto& name : names) {
    const std::string text = model::agent_prompt(name, arguments.location(store).checkout,
                                                 arguments.count("--limit", model::usual_limit(name)));
    if (arguments.json()) {
      print_json(Json::object({{"name", name}, {"text", text}}));
    } else {
      print_line(arguments.has("NAME") ? trim_right(text) : name);
    }
  }
  return Exit::done;
}

const Registration prompt_command([] {
  return Command{"prompt",
                 Group::stages,
                 "Print one of the prompts that cm gives to models and agents, or list them",
                 "cm prompt dream",
                 {{"[NAME]", "Such as dream or extract"}, {"--limit", "How much work the prompt asks for", "N"}},
                 prompt_main};
});

}  // namespace
}  // namespace cm::cli
