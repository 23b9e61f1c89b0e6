#pragma once

#include "agents/agent.h"
#include "agents/transcript.h"

namespace cm::agents::copilot {

Agent describe();
Format transcripts();
Path home(const Places& places);

}  // namespace cm::agents::copilot
