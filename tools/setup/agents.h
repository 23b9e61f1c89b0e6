// What `cm install` puts into each agent's settings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agents/agent.h"
#include "tools/setup/part.h"

namespace cm::setup {

// Those with a folder of their own or a program on the PATH.
Strings found_agents(const Places& places);

// The settings that hold the agent's hooks. Throws if they do not parse.
Json hook_settings(const Places& places, const agents::Agent& agent);
// Whether it has our plugin turned on, which brings the same hooks and server.
bool uses_plugin(const Places& places, const agents::Agent& agent);

std::vector<Part> agent_parts(const Places& places, const agents::Agent& agent);

// Our MCP server in TOML settings. The agent rewrites that file, so the table is found by parsing and not by markers.
std::string with_toml_server(const Part& part, const std::string& text);
std::string without_toml_server(const Part& part, const std::string& text);

inline constexpr std::string_view server_name = "cm";

std::string with_wiring(const Part& part, const std::string& text);
std::string without_wiring(const Part& part, const std::string& text);

// The spelling of the empty containers in `text` that we may fill, and the names of instruction files that it has.
Json describe_wiring(const Part& part, std::string_view text);

}  // namespace cm::setup
