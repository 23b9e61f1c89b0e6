#include "stages/model/agent.h"

#include <re2/re2.h>

#include "agents/agent.h"
#include "base/programs.h"
#include "base/unicode.h"
#include "stages/model/model.h"
#include "stages/model/prompts.h"
#include "text/captures.h"

namespace cm::model {
namespace {

// No client can limit its shell to our commands, so they get no shell, and the commands as an MCP tool.
constexpr const char* role =
    "You keep a project's memory for coding agents by running cm's commands, as the user says. There is no shell: "
    "give each command to the tool mcp__cm_stages__run, as a list of words, and a here-document's text as `input`.";

}  // namespace

std::string agent_prompt(std::string_view name, const Path& checkout, std::int64_t limit) {
  const std::string text = replace_all(prompt_text(name), "{{limit}}", std::to_string(limit));
  return replace_all(text, "{{project}}", "--project " + shell_quote(checkout.native()));
}

Strings tools_of_prompt(std::string_view name) {
  static const RE2 program(R"(\b(cm-[a-z]+(?:-[a-z]+)*))");
  Strings tools;
  for (const auto& tool : text::captures(prompt_text(name), program)) add_once(tools, tool);
  return tools;
}

Reply run_agent(index::Store& store, const std::string& agent, std::string_view prompt_name, const Path& checkout,
                std::int64_t limit) {
  const agents::Agent* known = agents::find_agent(agent.substr(0, agent.find(':')));
  const bool is_client = known != nullptr && known->client.work != nullptr;
  const ModelChoice choice = ModelChoice::parse(is_client ? agent : "command:" + agent, store.settings);
  const Connection connection{.name = choice.name,
                              .timeout = store.settings.integer("model.timeout_seconds") * one_second};
  Process process{.input = agent_prompt(prompt_name, checkout, limit), .timeout = connection.timeout};
  // A client runs in a folder of its own, where a relative CM_HOME would mean another store.
  for (const auto& [name, value] : agents::place_variables()) process.environment[name] = value;
  process.environment["PATH"] = fmt::format("{}:{}", our_program("cm-dream").parent_path().string(),
                                            environment("PATH").value_or("/usr/bin:/bin"));

  return call_within_cap(store, choice.label(), estimate_tokens(process.input), [&]() -> Reply {
    if (is_client) {
      return known->client.work(
          connection, {"cm_stages", our_program("cm-agent-tools"), {std::string(prompt_name)}, "run", role}, process);
    }
    process.arguments = {"/bin/sh", "-c", agent};
    const ProcessResult result = agents::run_client(process);
    if (!result.ok()) throw agents::client_failure(result);
    return {.text = result.output};
  });
}

}  // namespace cm::model
