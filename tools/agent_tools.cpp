// The MCP server through which Codex, which gets no shell from us, runs the commands of one prompt.
#include <cstdio>
#include <iostream>

#include "base/process.h"
#include "base/version.h"
#include "stages/install/programs.h"
#include "stages/model/agent.h"
#include "stages/model/prompts.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm {
namespace {

Json describe_tool(const Strings& tools) {
  const Json schema =
      object_schema({{"words", list_schema(plain_schema("string"))}, {"input", plain_schema("string")}});
  const std::string description =
      fmt::format("Runs one of {}. `words` is the command and its arguments; `input` is its standard input, or empty.",
                  join(tools, ", "));
  return Json::object({{"name", "run"}, {"description", description}, {"inputSchema", schema}});
}

Json call_tool(const Strings& tools, const Json& given) {
  const auto answer = [](const std::string& text, bool failed) {
    return Json::object(
        {{"content", Json::array({Json::object({{"type", "text"}, {"text", text}})})}, {"isError", failed}});
  };
  Strings words = given["words"].texts();
  if (words.empty() || !contains(tools, words.front())) {
    return answer(fmt::format("`words` must be a list whose first item is one of {}", join(tools, ", ")), true);
  }
  words.front() = our_program(words.front());
  const Json input = given["input"];
  const ProcessResult result =
      run_process({.arguments = words, .input = input.is_object() ? input.dump() : input.text()});
  return answer(result.timed_out ? "the command timed out" : result.output + result.errors, !result.ok());
}

Json respond(const Strings& tools, const Json& request) {
  Json response = Json::object({{"jsonrpc", "2.0"}, {"id", request["id"]}});
  const std::string method = request["method"].text();
  if (method == "initialize") {
    return response.set("result",
                        Json::object({{"protocolVersion", "2025-06-18"},
                                      {"capabilities", Json::object({{"tools", Json::object()}})},
                                      {"serverInfo", Json::object({{"name", "cm"}, {"version", version()}})}}));
  }
  if (method == "ping") return response.set("result", Json::object());
  if (method == "tools/list")
    return response.set("result", Json::object({{"tools", Json::array({describe_tool(tools)})}}));
  if (method == "tools/call") return response.set("result", call_tool(tools, request["params"]["arguments"]));
  return response.set("error", Json::object({{"code", -32601}, {"message", "there is no such method"}}));
}

Exit run(const Arguments& arguments) {
  const Strings tools = tools_of_prompt(arguments.text("PROMPT"));
  for (std::string line; std::getline(std::cin, line);) {
    const Json request = Json::try_parse(line).value_or(Json());
    if (request["id"].is_null()) continue;
    print_json(respond(tools, request));
    std::fflush(stdout);
  }
  return Exit::done;
}

const Registration registration([] {
  return Command{"agent-tools",
                 Group::stages,
                 "Serve the commands that a prompt names over MCP, to an agent with no shell",
                 "cm agent-tools dream",
                 {{"PROMPT", "The prompt's name"}},
                 run};
});

}  // namespace
}  // namespace cm
