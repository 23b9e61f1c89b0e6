#pragma once

#include "agents/agent.h"
#include "agents/transcript.h"

namespace cm::agents::claude {

Agent describe();
Format transcripts();
Path home(const Places& places);
// Where it keeps a project's transcripts and notes.
Path project_folder(const Path& agent_home, const Path& project);
Client client();

}  // namespace cm::agents::claude
