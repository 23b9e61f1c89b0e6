// Holds one call of a hook against the checks.
#pragma once

#include <optional>
#include <string>

#include "index/database.h"
#include "tools/hook/call.h"
#include "tools/hook/traces.h"

namespace cm::hook {

struct Ruling {
  Json refusal;      // the whole reply, or null
  std::string note;  // for the agent, if the call goes through
};

// Whether the agent is about to stop while a check requires something first. It does not open the store.
bool may_hold_stop(const HookCall& call, const Traces& traces);

Ruling enforce(const HookCall& call, const Traces& traces, index::Database& db, index::RowId project,
               const Path& checkout);

// Nothing for a file outside the checkout.
std::optional<std::string> path_in_checkout(const Path& file, const Path& checkout);

}  // namespace cm::hook
