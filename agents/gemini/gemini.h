#pragma once

#include "agents/agent.h"
#include "agents/transcript.h"

namespace cm::agents::gemini {

Agent describe();
Format transcripts();
Path home(const Places& places);

}  // namespace cm::agents::gemini
