// What an agent asks to remember. It counts as a person's only if their own recent words say it.
#pragma once

#include <string>

#include "stages/review/by_hand.h"
#include "tools/mcp/server.h"

namespace cm::mcp {

struct AgentsRequest {
  gate::Admitted admitted;
  index::Origin origin = index::Origin::agent;  // of the evidence that it was stored with
  std::string remark;                           // why the quote did not count
};

// Looks for `quote`, which may be empty, in the project's latest conversations.
AgentsRequest remember_for_agent(index::Store& store, const index::Location& location,
                                 const review::Remembrance& request, const std::string& quote,
                                 const StopIfCancelled& stop_if_cancelled);

}  // namespace cm::mcp
