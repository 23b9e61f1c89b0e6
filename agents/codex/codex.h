#pragma once

#include "agents/agent.h"
#include "agents/transcript.h"

namespace cm::agents::codex {

Agent describe();
Format transcripts();
Path home(const Places& places);
Client client();

}  // namespace cm::agents::codex
