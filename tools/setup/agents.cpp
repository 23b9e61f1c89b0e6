#include "tools/setup/agents.h"

#include <re2/re2.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/error.h"
#include "base/process.h"
#include "base/programs.h"
#include "base/resources.h"
#include "base/toml.h"
#include "tools/setup/json_layout.h"

namespace cm::setup {
namespace {

// An agent may warn at each start of a longer one for the end of a conversation.
Time timeout_at(agents::Moment moment) {
  return (moment == agents::Moment::end ? 3 : 5) * one_second;
}

Json hook_groups(const agents::Agent& agent) {
  Json groups = Json::object();
  for (const agents::HookEvent& event : agent.hooks.events) {
    if (!event.is_installed) continue;
    const Json handler =
        Json::object({{"type", "command"},
                      {"command", fmt::format("{} {} --agent {}", hook_call(), event.name, agent.name)},
                      {"timeout", timeout_at(event.moment) / agent.hooks.timeout_unit}});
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

// Whether a server's command is ours. Other products install a `cm` too.
bool is_our_server(std::string_view command) {
  return command.ends_with("/cm-mcp");
}

bool is_our_handler(const Json& handler) {
  static const RE2 ours(R"(/cm-hook'? \w+ --agent \w+$)");
  return RE2::PartialMatch(handler["command"].text(), ours);
}

bool calls_cm_hook(const Json& group) {
  static const RE2 call(R"(\bcm[- ]hook\b)");
  return std::ranges::any_of(group["hooks"].items(),
                             [](const Json& handler) { return RE2::PartialMatch(handler["command"].text(), call); });
}

// An event's matcher groups with ours in the place that it had, or without it if `wanted` is null. An agent may tie
// its trust in a hook to that place.
Json with_group(const Json& groups, Json wanted) {
  Json result = Json::array();
  for (Json group : groups.items()) {
    std::vector<Json> handlers = group["hooks"].items();
    if (std::erase_if(handlers, is_our_handler) == 0) {
      result.push(group);
    } else if (!handlers.empty()) {
      result.push(group.set("hooks", Json::array_of(handlers, std::identity())));
    } else if (!wanted.is_null()) {
      result.push(std::exchange(wanted, Json()));
    }
  }
  // One that the user wired by hand would otherwise run twice.
  if (!wanted.is_null() && std::ranges::none_of(result.items(), calls_cm_hook)) result.push(wanted);
  return result;
}

// Sets a container, or takes it out if it is we who empty it and it was not there before us.
void put(Json& parent, const std::string& path, const Json& container, const Json& blanks) {
  const std::string key = path.substr(path.rfind('/') + 1);
  if (!container.items().empty() || !container.fields().empty()) {
    parent.set(key, container);
  } else if (!parent[key].is_null() && parent[key] != container) {
    blanks[path].is_null() ? parent.erase(key) : parent.set(key, container);
  }
}

Json section_of(const Json& settings, std::string_view key, const Path& file) {
  const Json section = settings[key];
  if (!section.is_null() && !section.is_object()) fail("{}: \"{}\" is not an object", file.string(), key);
  return section.is_null() ? Json::object() : section;
}

Strings names_in(const Json& value) {
  return value.is_text() ? Strings{value.text()} : value.texts();
}

// The agent's private file in, or out of, its setting for the names of instruction files.
void put_private_name(Json& settings, const Part& part, bool is_wanted) {
  const agents::Agent* agent = agents::find_agent(part.owner);
  if (agent == nullptr || agent->name_setting.key.empty()) return;
  const auto& [section_name, key] = agent->name_setting;
  const Strings usual{agent->writing.main_files.front()};
  const std::string& ours = agent->writing.private_files.front();
  Json section = section_of(settings, section_name, part.file);
  Strings names = section[key].is_null() ? usual : names_in(section[key]);
  const Json found = part.found["names"];
  if (contains(names, ours) == is_wanted || (!is_wanted && contains(names_in(found), ours))) return;
  if (is_wanted) {
    names.push_back(ours);
    section.set(key, names);
  } else {
    std::erase(names, ours);
    section.set(key, found.is_text() && names == names_in(found) ? found : Json(names));
    if (found.is_null() && names == usual) section.erase(key);
  }
  put(settings, "/" + section_name, section, part.found["containers"]);
}

std::string plugin_text(const agents::Agent& agent) {
  const Json server = server_entry();
  const Json wiring = Json::object({{"agent", agent.name},
                                    {"hook", our_program("cm-hook").native()},
                                    {"server", server["command"]},
                                    {"env", server["env"].is_null() ? Json::object() : server["env"]}});
  return replace_all(built_in_resource("agents/plugin_start.js"), "WIRING", wiring.dump(2))
      .append(built_in_resource(fmt::format("agents/{}/plugin.js", agent.name)));
}

// An empty file reads as an empty object, and comments as white space. Throws for anything but an object.
Json parse_agent_settings(const Path& file, std::string_view text) {
  if (trim(without_bom(text)).empty()) return Json::object();
  Json settings = Json::parse(agents::without_json_comments(text), file.string());
  if (!settings.is_object()) fail("{}: the settings are not a JSON object", file.string());
  return settings;
}

std::string rewired(const Part& part, const Json& groups, const Json& server, const std::string& text) {
  Json settings = parse_agent_settings(part.file, text);
  const Json blanks = part.found["containers"];

  Json hooks = section_of(settings, "hooks", part.file);
  for (const auto& [event, old] : section_of(settings, "hooks", part.file).fields()) {
    if (old.is_array() && groups[event].is_null()) put(hooks, "/hooks/" + event, with_group(old, {}), blanks);
  }
  for (const auto& [event, group] : groups.fields()) {
    if (!hooks[event].is_null() && !hooks[event].is_array()) {
      fail("{}: \"hooks.{}\" is not a list", part.file.string(), event);
    }
    hooks.set(event, with_group(hooks[event], group));
  }
  put(settings, "/hooks", hooks, blanks);

  Json servers = section_of(settings, "mcpServers", part.file);
  if (servers[server_name].is_null() || is_our_server(servers[server_name]["command"].text())) {
    server.is_null() ? servers.erase(server_name) : servers.set(server_name, server);
  } else if (!server.is_null()) {
    warn(fmt::format("{} already has an MCP server named {}, which is left as it is", part.file.string(), server_name));
  }
  put(settings, "/mcpServers", servers, blanks);
  put_private_name(settings, part, !groups.is_null());

  if (!trim(without_bom(text)).empty()) return rewrite_json(text, settings, blanks);
  return settings.fields().empty() ? text : settings.dump(2) + "\n";
}

}  // namespace

Strings found_agents(const Places& places) {
  Strings names;
  for (const agents::Agent& agent : agents::all_agents()) {
    if (agent.settings_files == nullptr) continue;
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
  if (agent.settings_files == nullptr) return {};
  const auto part = [&](const char* what, const Path& file, const Json& hooks, const Json& server) {
    const PartKind kind = file.extension() == ".toml" ? PartKind::agent_toml : PartKind::agent_json;
    return Part{kind, agent.name, agent.title + " " + what, file, hooks, server};
  };
  if (const auto files = agent.settings_files(places); files.is_plugin())
    return {{.owner = agent.name, .what = agent.title + " plugin", .file = files.hooks, .text = plugin_text(agent)}};
  const auto [hooks, servers] = agent.settings_files(places);
  std::vector<Part> parts{part("hooks and MCP server", hooks, hook_groups(agent), server_entry())};
  if (hooks != servers)
    parts = {part("hooks", hooks, hook_groups(agent), {}), part("MCP server", servers, {}, server_entry())};
  if (agent.dream_skill != nullptr) {
    parts.push_back({.owner = agent.name,
                     .what = agent.title + " skill",
                     .file = agent.dream_skill(places),
                     .text = std::string(built_in_resource("data/install/dream-skill.md"))});
  }
  return parts;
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

std::string with_wiring(const Part& part, const std::string& text) {
  return rewired(part, part.hooks, part.server, text);
}

std::string without_wiring(const Part& part, const std::string& text) {
  return rewired(part, {}, {}, text);
}

Json describe_wiring(const Part& part, std::string_view text) {
  const auto& [section, key] = agents::find_agent(part.owner)->name_setting;
  Json blanks = Json::object();
  for (const auto& [path, spelling] : blank_containers(text).fields()) {
    if (path.empty() || path.starts_with("/hooks") || path == "/mcpServers" || path == "/" + section)
      blanks.set(path, spelling);
  }
  return Json::object({{"containers", blanks}, {"names", parse_agent_settings(part.file, text)[section][key]}});
}

}  // namespace cm::setup
