#pragma once

#include "base/places.h"
#include "tools/hook/call.h"
#include "tools/hook/traces.h"

namespace cm::hook {

// What to tell the agent at the start of a conversation, at a prompt or at a tool call. Usually null.
Json reply_to(const HookCall& call, const Places& places, const Traces& traces);

}  // namespace cm::hook
