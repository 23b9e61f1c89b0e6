#include "tools/setup/agent_json.h"

#include <re2/re2.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/error.h"
#include "tools/setup/json_layout.h"

namespace cm::setup {
namespace {

bool is_our_handler(const Json& handler) {
  static const RE2 ours(R"(/cm-hook'? \w+ --agent \w+$)");
  return RE2::PartialMatch(handler["command"].text(), ours);
}

bool calls_cm_hook(const Json& group) {
  static const RE2 call(R"(\bcm[- ]hook\b)");
  return std::ranges::any_of(group["hooks"].items(),
                             [](const Json& handler) { return RE2::PartialMatch(handler["command"].text(), call); });
}

// An event's matcher groups with ours in the place that it had, or without it if `wanted` is null. Codex ties its
// trust in a hook to that place.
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

  if (!trim(without_bom(text)).empty()) return rewrite_json(text, settings, blanks);
  return settings.fields().empty() ? text : settings.dump(2) + "\n";
}

}  // namespace

bool is_our_server(std::string_view command) {
  return command.ends_with("/cm-mcp");
}

Json parse_agent_settings(const Path& file, std::string_view text) {
  if (trim(without_bom(text)).empty()) return Json::object();
  Json settings = Json::parse(text, file.string());
  if (!settings.is_object()) fail("{}: the settings are not a JSON object", file.string());
  return settings;
}

std::string with_wiring(const Part& part, const std::string& text) {
  return rewired(part, part.hooks, part.server, text);
}

std::string without_wiring(const Part& part, const std::string& text) {
  return rewired(part, {}, {}, text);
}

Json blank_wiring(std::string_view text) {
  Json blanks = Json::object();
  for (const auto& [path, spelling] : blank_containers(text).fields()) {
    if (path.empty() || path.starts_with("/hooks") || path == "/mcpServers") blanks.set(path, spelling);
  }
  return blanks;
}

}  // namespace cm::setup
