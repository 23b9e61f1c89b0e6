// Our MCP server in Codex's config.toml. Codex rewrites that file, so the table is found by parsing and not by markers.
#pragma once

#include <string>

#include "tools/setup/part.h"

namespace cm::setup {

std::string with_codex_server(const Part& part, const std::string& text);
std::string without_codex_server(const Part& part, const std::string& text);

}  // namespace cm::setup
