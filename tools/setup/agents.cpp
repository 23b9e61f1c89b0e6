#include "tools/setup/agents.h"

#include "base/error.h"
#include "base/process.h"
#include "base/programs.h"
#include "base/toml.h"
#include "tools/setup/agent_json.h"

namespace cm::setup {
namespace {

constexpr Time hook_timeout = 5 * one_second;

Json hook_groups(const agents::Agent& agent) {
  Json groups = Json::object();
  for (const agents::HookEvent& event : agent.hooks.events) {
    if (!event.is_installed) continue;
    const Json handler =
        Json::object({{"type", "command"},
                      {"command", fmt::format("{} {} --agent {}", hook_call(), event.name, agent.name)},
                      {"timeout", hook_timeout / agent.hooks.timeout_unit}});
    Json group = event.matcher.empty() ? Json::object() : Json::object({{"matcher", event.matcher}});
    groups.set(event.name, group.set("hooks", Json::array({handler})));
  }
  return groups;
}

Json server_entry() {
  Json server = Json::object({{"command", our_program("cm-mcp").native()}, {"args", Json::array()}});
  Json variables = Json::object();
  for (const auto& [name, value] : agents::place_variables()) variables.set(name, value);
  return variables.fields().empty() ? server : server.set("env", variables);
}

std::string toml_server_key() {
  return fmt::format("mcp_servers.{}", server_name);
}

Json toml_server_in(const Part& part, std::string_view text) {
  for (const TomlEntry& entry : toml_entries(part.file, text)) {
    if (entry.key == toml_server_key()) return entry.value;
  }
  return {};
}

}  // namespace

Strings found_agents(const Places& places) {
  Strings names;
  for (const agents::Agent& agent : agents::all_agents()) {
    if (is_folder(agent.home(places)) || find_program(agent.name)) names.push_back(agent.name);
  }
  return names;
}

Json hook_settings(const Places& places, const agents::Agent& agent) {
  const Path file = agent.settings_files(places).hooks;
  return parse_agent_settings(file, read_if_exists(file).value_or(""));
}

bool uses_plugin(const Places& places, const agents::Agent& agent) {
  return agent.hooks.has_plugin != nullptr && agent.hooks.has_plugin(hook_settings(places, agent));
}

std::vector<Part> agent_parts(const Places& places, const agents::Agent& agent) {
  const auto part = [&](const char* what, const Path& file, const Json& hooks, const Json& server) {
    const PartKind kind = file.extension() == ".toml" ? PartKind::agent_toml : PartKind::agent_json;
    return Part{kind, agent.name, agent.title + " " + what, file, hooks, server};
  };
  const auto [hooks, servers] = agent.settings_files(places);
  if (hooks == servers) return {part("hooks and MCP server", hooks, hook_groups(agent), server_entry())};
  return {part("hooks", hooks, hook_groups(agent), {}), part("MCP server", servers, {}, server_entry())};
}

std::string with_toml_server(const Part& part, const std::string& text) {
  const Json old = toml_server_in(part, text);
  if (old.is_object() && !is_our_server(old["command"].text())) {
    warn(fmt::format("{} already has an MCP server named {}, which is left as it is", part.file.string(), server_name));
    return text;
  }
  // The user may have added keys, such as which tools need approval.
  if (old["command"] == part.server["command"] && old["env"] == part.server["env"]) return text;
  return with_toml_table(part.file, text, toml_server_key(), Json(part.server).erase("args"));
}

std::string without_toml_server(const Part& part, const std::string& text) {
  if (!is_our_server(toml_server_in(part, text)["command"].text())) return text;
  return with_toml_table(part.file, text, toml_server_key(), {});
}

}  // namespace cm::setup
