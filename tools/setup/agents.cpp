#include "tools/setup/agents.h"

#include "base/error.h"
#include "base/process.h"
#include "base/programs.h"
#include "base/resources.h"
#include "tools/setup/agent_json.h"

namespace cm::setup {
namespace {

constexpr int hook_seconds = 5;

Path folder_of(const Places& places, const std::string& agent) {
  if (agent == "claude") return places.claude;
  return agent == "codex" ? places.codex : places.gemini;
}

// data/install/hooks.json gives each agent's events, each with its matcher.
Json hook_groups(const std::string& agent) {
  const Json events = Json::parse(built_in_resource("data/install/hooks.json"), "hooks.json")[agent];
  Json groups = Json::object();
  for (const auto& [event, matcher] : events.fields()) {
    const Json handler = Json::object({{"type", "command"},
                                       {"command", fmt::format("{} {} --agent {}", hook_call(), event, agent)},
                                       {"timeout", agent == "gemini" ? hook_seconds * one_second : hook_seconds}});
    Json group = matcher.text().empty() ? Json::object() : Json::object({{"matcher", matcher}});
    groups.set(event, group.set("hooks", Json::array({handler})));
  }
  return groups;
}

Json server_entry() {
  Json server = Json::object({{"command", our_program("cm-mcp").native()}, {"args", Json::array()}});
  Json variables = Json::object();
  for (const auto& [name, value] : place_variables()) variables.set(name, value);
  return variables.fields().empty() ? server : server.set("env", variables);
}

}  // namespace

const Strings& known_agents() {
  static const Strings agents = {"claude", "codex", "gemini"};
  return agents;
}

std::string agent_title(const std::string& agent) {
  if (agent == "claude") return "Claude Code";
  return agent == "codex" ? "Codex" : "Gemini CLI";
}

Strings found_agents(const Places& places) {
  Strings agents = known_agents();
  std::erase_if(agents,
                [&](const auto& agent) { return !is_folder(folder_of(places, agent)) && !find_program(agent); });
  return agents;
}

bool uses_plugin(const Places& places) {
  const Path file = places.claude / "settings.json";
  const Json plugins = parse_agent_settings(file, read_if_exists(file).value_or(""))["enabledPlugins"];
  return plugins["cm@claude-memory"].boolean();
}

std::vector<Part> agent_parts(const Places& places, const std::string& agent) {
  const Path folder = folder_of(places, agent);
  const auto part = [&](PartKind kind, std::string_view what, const Path& file, const Json& hooks, const Json& server) {
    return Part{kind, agent, fmt::format("{} {}", agent_title(agent), what), file, hooks, server};
  };
  if (agent == "gemini") {
    return {part(PartKind::agent_json, "hooks and MCP server", folder / "settings.json", hook_groups(agent),
                 server_entry())};
  }
  if (agent == "codex") {
    return {part(PartKind::agent_json, "hooks", folder / "hooks.json", hook_groups(agent), {}),
            part(PartKind::codex_toml, "MCP server", folder / "config.toml", {}, server_entry())};
  }
  const Path state = (environment("CLAUDE_CONFIG_DIR") ? folder : places.home) / ".claude.json";
  return {part(PartKind::agent_json, "hooks", folder / "settings.json", hook_groups(agent), {}),
          part(PartKind::agent_json, "MCP server", state, {}, server_entry())};
}

}  // namespace cm::setup
