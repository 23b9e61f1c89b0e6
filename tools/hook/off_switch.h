// Whether the person started the agent with CM_DISABLE.
#pragma once

#include "tools/hook/call.h"
#include "tools/hook/traces.h"

namespace cm::hook {

// By the environment of this process.
bool is_switched_off();

// By the environment of the program that the person started, even where a daemon that they did not start runs the hook.
bool is_conversation_off(const HookCall& call, const Traces& traces);

}  // namespace cm::hook
