#pragma once

#include "agents/agent.h"
#include "agents/transcript.h"

namespace cm::agents::opencode {

Agent describe();
Format transcripts();
Path home(const Places& places);
// The user's own, and then the project's from `folder` up to `top`.
std::vector<Path> settings_folders(const Places& places, const Path& folder, const Path& top);
Json setting_in(const Path& folder, std::string_view key);

}  // namespace cm::agents::opencode
