#include "stages/model/agent.h"

#include <re2/re2.h>

#include "base/programs.h"
#include "base/unicode.h"
#include "stages/model/client.h"
#include "stages/model/model.h"
#include "stages/model/prompts.h"

namespace cm::model {
namespace {

// Neither client can limit its shell to our commands: Codex has no such rule, and Claude Code adds the user's own rules
// and denies JSON in a here-document. So they get no shell, and the commands as an MCP tool.
constexpr const char* role =
    "You keep a project's memory for coding agents by running cm's commands, as the user says. There is no shell: "
    "give each command to the tool mcp__cm_stages__run, as a list of words, and a here-document's text as `input`.";

Strings flags_for_claude(std::string_view prompt_name) {
  const Json server =
      Json::object({{"command", our_program("cm-agent-tools").native()}, {"args", Json::array({prompt_name})}});
  const Json servers = Json::object({{"mcpServers", Json::object({{"cm_stages", server}})}});
  return {"--mcp-config",   servers.dump(),        "--permission-mode", "dontAsk",
          "--allowedTools", "mcp__cm_stages__run", "--system-prompt",   role};
}

// Codex gives a server only the variables that it is told to.
Strings flags_for_codex(std::string_view prompt_name) {
  Strings variables;
  for (const auto& [name, value] : place_variables()) variables.push_back(name + "=" + Json(value).dump());
  const std::string server = fmt::format(
      R"(mcp_servers.cm_stages={{command={},args={},env={{{}}},required=true,default_tools_approval_mode="approve"}})",
      Json(our_program("cm-agent-tools").native()).dump(), Json::array({prompt_name}).dump(), join(variables, ","));
  return {"-c", server, "-c", "developer_instructions=" + Json(role).dump()};
}

}  // namespace

std::string agent_prompt(std::string_view name, const Path& checkout, std::int64_t limit) {
  const std::string text = replace_all(prompt_text(name), "{{limit}}", std::to_string(limit));
  return replace_all(text, "{{project}}", "--project " + shell_quote(checkout.native()));
}

Strings tools_of_prompt(std::string_view name) {
  static const RE2 program(R"(\b(cm-[a-z]+(?:-[a-z]+)*))");
  const std::string text = prompt_text(name);
  re2::StringPiece rest(text);
  Strings tools;
  for (std::string tool; RE2::FindAndConsume(&rest, program, &tool);) {
    if (!contains(tools, tool)) tools.push_back(tool);
  }
  return tools;
}

Reply run_agent(index::Store& store, const std::string& agent, std::string_view prompt_name, const Path& checkout,
                std::int64_t limit) {
  const std::string kind = agent.substr(0, agent.find(':'));
  const bool is_client = kind == "claude" || kind == "codex";
  const ModelChoice choice = ModelChoice::parse(is_client ? agent : "command:" + agent, store.settings);
  const Connection connection{.name = choice.name,
                              .timeout = store.settings.integer("model.agent_timeout_seconds") * one_second};
  Process process{.input = agent_prompt(prompt_name, checkout, limit), .timeout = connection.timeout};
  // A client runs in a folder of its own, where a relative CM_HOME would mean another store.
  for (const auto& [name, value] : place_variables()) process.environment[name] = value;
  process.environment["PATH"] = fmt::format("{}:{}", our_program("cm-dream").parent_path().string(),
                                            environment("PATH").value_or("/usr/bin:/bin"));

  return call_within_cap(store, choice.label(), estimate_tokens(process.input), [&]() -> Reply {
    if (kind == "claude") return run_claude(connection, flags_for_claude(prompt_name), process);
    if (kind == "codex") return run_codex(connection, flags_for_codex(prompt_name), process);
    process.arguments = {"/bin/sh", "-c", agent};
    const ProcessResult result = run_client(process);
    if (!result.ok()) throw client_failure(result);
    return {.text = result.output};
  });
}

}  // namespace cm::model
