#include <algorithm>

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

index::Spending spending_in(const Json& outcome) {
  const Json usage = outcome["usage"];
  return {.input_tokens = usage["input_tokens"].integer() + usage["cache_creation_input_tokens"].integer(),
          .output_tokens = usage["output_tokens"].integer(),
          .cost_usd = outcome["total_cost_usd"].number()};
}

Reply reply_in(const Json& outcome) {
  return {.text = outcome["result"].text(),
          .spent = spending_in(outcome),
          .cut_off = outcome["stop_reason"].text() == "max_tokens",
          .refused = outcome["stop_reason"].text() == "refusal"};
}

// Gives the client's account of a run that succeeded.
Json run(const Connection& connection, const Strings& flags, Process process) {
  const ScratchFolder folder;  // so that it finds no project's instructions or settings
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
  Json outcome = result_in(result);
  // A failure has the subtype "success" too, and its message stands where the answer would.
  if (outcome["is_error"].boolean()) {
    const std::string message = outcome["result"].text(outcome["subtype"].text());
    const Trouble trouble = outcome["stop_reason"].text() == "refusal" ? Trouble::refused : trouble_in(message);
    throw ModelFailure(trouble, message, spending_in(outcome));
  }
  if (!result.ok() || !outcome.is_object()) throw client_failure(result);
  return outcome;
}

// At the limit of a reply the client has the model go on, up to three times, and reports only the last piece.
bool is_last_piece(const Json& outcome, const Json& schema) {
  const std::string text = outcome["result"].text();
  const auto is_missing = [&](const std::string& field) { return !contains(text, Json(field).dump()); };
  return outcome["num_turns"].integer() > 1 && std::ranges::any_of(schema["required"].texts(), is_missing);
}

// The client sends the file that an @path names. A variable turns that off, and in case a version ignores it, no "@"
// reaches the client either. There is no --json-schema: it costs a second turn whenever the model answers in text.
Reply ask(const Connection& connection, const Prompt& prompt) {
  // An argument holds 128 KB, and every user of the machine can read it.
  const ScratchFolder files;
  const Path instructions = files.path() / "instructions.md";
  write_file(instructions, prompt.instructions);
  Process process{.input = replace_all(prompt.material, "@", wide_at_sign)};
  process.environment["CLAUDE_CODE_MAX_OUTPUT_TOKENS"] = std::to_string(prompt.reply_tokens);
  const Json outcome = run(connection, {"--system-prompt-file", instructions}, std::move(process));
  Reply reply = reply_in(outcome);
  reply.text = replace_all(reply.text, wide_at_sign, "@");
  reply.cut_off = reply.cut_off || is_last_piece(outcome, prompt.schema);
  return reply;
}

// It adds the user's own rules to any limit on its shell, and denies JSON in a here-document, so it gets no shell.
Reply work(const Connection& connection, const ToolServer& tools, Process process) {
  const Json server = Json::object({{"command", tools.program.native()}, {"args", tools.arguments}});
  const Json servers = Json::object({{"mcpServers", Json::object({{tools.name, server}})}});
  return reply_in(run(connection,
                      {"--mcp-config", servers.dump(), "--permission-mode", "dontAsk", "--allowedTools",
                       fmt::format("mcp__{}__{}", tools.name, tools.tool), "--system-prompt", tools.role},
                      std::move(process)));
}

}  // namespace

Client client() {
  return {ask, work};
}

}  // namespace cm::agents::claude
