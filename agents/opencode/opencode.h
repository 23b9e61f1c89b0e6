#pragma once

#include "agents/agent.h"
#include "agents/transcript.h"

namespace cm::agents::opencode {

Agent describe();
Format transcripts();
Path home(const Places& places);

}  // namespace cm::agents::opencode
