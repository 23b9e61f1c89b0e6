#include <algorithm>

#include "agents/codex/codex.h"
#include "base/unicode.h"

namespace cm::agents::codex {
namespace {

// Given with -c, which unlike --disable accepts a name that this version does not know.
constexpr auto overrides = std::to_array<std::string_view>(
    {"features.shell_tool=false", "features.view_image=false", "features.hooks=false", "features.multi_agent=false",
     "features.apps=false", "features.plugins=false", "features.goals=false", "features.memories=false",
     "features.browser_use=false", "features.computer_use=false", "features.image_generation=false",
     "web_search=disabled", "project_doc_max_bytes=0", "skills.include_instructions=false", "approval_policy=never",
     "notify=[]"});

// --ignore-user-config would also drop the user's provider, so their servers are turned off one by one.
// Listing them also tells whether this version has the setting that takes subagents away: an older one refuses it.
Strings overrides_for_this_setup(const Path& folder) {
  const std::string no_subagents = "agents.enabled=false";
  Strings flags{"-c", no_subagents};
  ProcessResult listed =
      run_client({.arguments = {"codex", "mcp", "list", "--json", "-c", no_subagents}, .folder = folder});
  if (!listed.ok()) {
    flags.clear();
    listed = run_client({.arguments = {"codex", "mcp", "list", "--json"}, .folder = folder});
  }
  if (!listed.ok()) throw ModelFailure(Trouble::unreachable, client_failure(listed).what());
  Strings tables;
  for (const auto& server : Json::try_parse(listed.output).value_or(Json()).items()) {
    // A server that a plugin brings has no table to override, and a table without a transport is an error.
    const std::string_view field = server["transport"]["url"].is_text() ? "url" : "command";
    tables.push_back(fmt::format("{}={{enabled=false,{}=\"\"}}", server["name"].dump(), field));
  }
  flags.insert(flags.end(), {"-c", "mcp_servers={" + join(tables, ",") + "}"});
  return flags;
}

// A failed turn reports no usage, so it is estimated from what the model was seen to do. Codex repeats a request whose
// reply was stopped.
index::Spending cost_of_failure(const ProcessResult& result, std::string_view input) {
  std::int64_t stopped = 0;
  std::int64_t begun = 0;
  std::int64_t output_tokens = 0;
  for (const auto line : split_lines(result.output)) {
    const Json event = Json::try_parse(line).value_or(Json());
    if (contains(event["message"].text(), "Incomplete response")) ++stopped;
    if (event["item"]["type"].text("error") != "error") begun = 1;
    output_tokens += estimate_tokens(event["item"]["text"].text());
  }
  return {.input_tokens = std::max(stopped, begun) * estimate_tokens(input), .output_tokens = output_tokens};
}

Reply read_events(const ProcessResult& result, std::string_view input) {
  Reply reply;
  std::string error;
  for (const auto line : split_lines(result.output)) {
    const Json event = Json::try_parse(line).value_or(Json());
    if (event["item"]["type"].text() == "agent_message") reply.text = event["item"]["text"].text();
    if (event["type"].text() == "turn.failed") error = event["error"]["message"].text("the turn failed");
    reply.spent.input_tokens +=
        event["usage"]["input_tokens"].integer() - event["usage"]["cached_input_tokens"].integer();
    reply.spent.output_tokens += event["usage"]["output_tokens"].integer();
  }
  if (!error.empty()) throw ModelFailure(trouble_in(error), error, cost_of_failure(result, input));
  if (!result.ok()) throw client_failure(result);
  return reply;
}

Reply run(const Connection& connection, const Strings& flags, Process process) {
  const ScratchFolder folder;  // so that it finds no project's instructions or settings
  process.folder = folder.path();
  process.timeout = connection.timeout;
  Strings& words = process.arguments;
  words = {"codex", "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"};
  if (!connection.name.empty()) words.insert(words.end(), {"--model", connection.name});
  for (const auto setting : overrides) words.insert(words.end(), {"-c", std::string(setting)});
  for (const auto& more : {overrides_for_this_setup(folder.path()), flags, {"-"}}) {
    words.insert(words.end(), more.begin(), more.end());
  }
  return read_events(run_client(process), process.input);
}

Reply ask(const Connection& connection, const Prompt& prompt) {
  const ScratchFolder files;
  const Path schema = files.path() / "schema.json";
  const Path instructions = files.path() / "instructions.md";
  write_file(schema, prompt.schema.dump());
  write_file(instructions, prompt.instructions);
  return run(connection,
             {"--output-schema", schema, "-c", "model_instructions_file=" + Json(instructions.native()).dump()},
             {.input = prompt.material});
}

// Codex gives a server only the variables that it is told to.
Reply work(const Connection& connection, const ToolServer& tools, Process process) {
  Strings variables;
  for (const auto& [name, value] : place_variables()) variables.push_back(name + "=" + Json(value).dump());
  const std::string server = fmt::format(
      R"(mcp_servers.{}={{command={},args={},env={{{}}},required=true,default_tools_approval_mode="approve"}})",
      tools.name, Json(tools.program.native()).dump(), Json(tools.arguments).dump(), join(variables, ","));
  return run(connection, {"-c", server, "-c", "developer_instructions=" + Json(tools.role).dump()}, std::move(process));
}

}  // namespace

Client client() {
  return {ask, work};
}

}  // namespace cm::agents::codex
