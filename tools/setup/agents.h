// The agents that cm can be wired into, and where each keeps its hooks and servers.
#pragma once

#include <string>
#include <vector>

#include "base/places.h"
#include "tools/setup/part.h"

namespace cm::setup {

const Strings& known_agents();
// "Claude Code" for "claude".
std::string agent_title(const std::string& agent);

// Those with a folder of their own or a program on the PATH.
Strings found_agents(const Places& places);

// Whether Claude Code has our plugin turned on, which brings the same hooks and server.
bool uses_plugin(const Places& places);

std::vector<Part> agent_parts(const Places& places, const std::string& agent);

}  // namespace cm::setup
