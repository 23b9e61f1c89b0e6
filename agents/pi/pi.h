#pragma once

#include "agents/agent.h"
#include "agents/transcript.h"

namespace cm::agents::pi {

Agent describe();
Format transcripts();
Path home(const Places& places);

}  // namespace cm::agents::pi
