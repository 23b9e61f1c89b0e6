// Our hooks and MCP server in the JSON settings that Claude Code, Codex and Gemini CLI share the shape of.
#pragma once

#include <string>
#include <string_view>

#include "tools/setup/part.h"

namespace cm::setup {

inline constexpr std::string_view server_name = "cm";

// Whether a server's command is ours. Other products install a `cm` too.
bool is_our_server(std::string_view command);

// An empty file reads as an empty object. Throws for anything but an object.
Json parse_agent_settings(const Path& file, std::string_view text);

std::string with_wiring(const Part& part, const std::string& text);
std::string without_wiring(const Part& part, const std::string& text);

// The spelling of those containers that we may fill and that are empty in `text`.
Json blank_wiring(std::string_view text);

}  // namespace cm::setup
