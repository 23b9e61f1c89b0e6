#include "agents/claude/claude.h"
#include "base/places.h"

namespace cm::agents::claude {
namespace {

constexpr std::string_view wide_at_sign = "\uFF20";

// With `verbose` in the user's settings the output is an array of events.
Json result_in(const ProcessResult& result) {
  Json json = Json::try_parse(result.output).value_or(Json());
  for (const auto& event : json.items()) {
    if (event["type"].text() == "result") return event;
  }
  return json;
}

// The user's settings are still read, since they may say how to reach the model.
ProcessResult run_with_each_turned_off(Process process) {
  process.arguments.insert(process.arguments.end(),
                           {"--settings", R"({"disableAllHooks":true})", "--disable-slash-commands"});
  process.environment["CLAUDE_CODE_DISABLE_CLAUDE_MDS"] = "1";
  return run_client(process);
}

ProcessResult run_without_customisations(Process process) {
  // Safe mode would turn off our own MCP server too.
  if (contains(process.arguments, "--mcp-config")) return run_with_each_turned_off(std::move(process));
  process.arguments.emplace_back("--safe-mode");
  ProcessResult result = run_client(process);
  if (result.ok() || !contains(result.errors, "--safe-mode")) return result;
  // An older client.
  process.arguments.pop_back();
  return run_with_each_turned_off(std::move(process));
}

// A key in the environment would be billed instead of the subscription, so it is used only if there is no login.
ProcessResult run_with_login(Process process) {
  process.environment["ANTHROPIC_API_KEY"] = std::nullopt;
  ProcessResult result = run_without_customisations(process);
  const Json outcome = result_in(result);
  const bool no_login = outcome["is_error"].boolean() && (outcome["api_error"].text() == "no_credential" ||
                                                          outcome["result"].text().starts_with("Not logged in"));
  if (!no_login || !environment("ANTHROPIC_API_KEY")) return result;
  process.environment.erase("ANTHROPIC_API_KEY");
  return run_without_customisations(process);
}

Reply run(const Connection& connection, const Strings& flags, Process process) {
  const ScratchFolder folder;
  process.folder = folder.path();
  process.timeout = connection.timeout;
  process.arguments = {"claude",          "-p",  "--tools", "", "--strict-mcp-config", "--no-session-persistence",
                       "--output-format", "json"};
  if (!connection.name.empty()) process.arguments.insert(process.arguments.end(), {"--model", connection.name});
  process.arguments.insert(process.arguments.end(), flags.begin(), flags.end());
  process.environment["CLAUDE_CODE_DISABLE_ATTACHMENTS"] = "1";
  process.environment["CLAUDE_CODE_DISABLE_AUTO_MEMORY"] = "1";
  process.environment["CLAUDECODE"] = std::nullopt;  // some versions refuse to start inside a session

  const ProcessResult result = run_with_login(process);
  const Json outcome = result_in(result);
  // A failure has the subtype "success" too, and its message stands where the answer would.
  if (outcome["is_error"].boolean()) {
    const std::string message = outcome["result"].text(outcome["subtype"].text());
    throw reported_failure(message);
  }
  if (!result.ok() || !outcome.is_object()) throw client_failure(result);
  const Json usage = outcome["usage"];
  return {.text = outcome["result"].text(),
          .spent = {.input_tokens = usage["input_tokens"].integer() + usage["cache_creation_input_tokens"].integer(),
                    .output_tokens = usage["output_tokens"].integer(),
                    .cost_usd = outcome["total_cost_usd"].number()},
          .cut_off = outcome["stop_reason"].text() == "max_tokens",
          .refused = outcome["stop_reason"].text() == "refusal"};
}

// The client sends the file that an @path names. A variable turns that off, and in case a version ignores it, no "@"
// reaches the client either. There is no --json-schema: it costs a second turn whenever the model answers in text.
Reply ask(const Connection& connection, const Prompt& prompt) {
  Reply reply = run(connection, {"--system-prompt", prompt.instructions},
                    {.input = replace_all(prompt.material, "@", wide_at_sign)});
  reply.text = replace_all(reply.text, wide_at_sign, "@");
  return reply;
}

// It adds the user's own rules to any limit on its shell, and denies JSON in a here-document, so it gets no shell.
Reply work(const Connection& connection, const ToolServer& tools, Process process) {
  const Json server = Json::object({{"command", tools.program.native()}, {"args", tools.arguments}});
  const Json servers = Json::object({{"mcpServers", Json::object({{tools.name, server}})}});
  return run(connection,
             {"--mcp-config", servers.dump(), "--permission-mode", "dontAsk", "--allowedTools",
              fmt::format("mcp__{}__{}", tools.name, tools.tool), "--system-prompt", tools.role},
             std::move(process));
}

}  // namespace

Client client() {
  return {ask, work};
}

}  // namespace cm::agents::claude
