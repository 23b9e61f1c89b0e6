// Makes checkpoints from transcripts, and words them for the agent.
#pragma once

#include <optional>
#include <string>

#include "index/checkpoints.h"
#include "index/projects.h"
#include "tools/hook/traces.h"

namespace cm::hook {

// Named after its source, and not yet stored. Nothing if the conversation is private or nothing was typed in it.
std::optional<index::Checkpoint> checkpoint_of(index::Store& store, const Path& transcript);

// All of it, for the conversation that goes on from it.
std::string checkpoint_text(const index::Checkpoint& checkpoint);
// A few lines, for a new conversation that may be about something else.
std::string checkpoint_offer(const index::Checkpoint& checkpoint);

// Holds the name of the checkpoint that the next conversation in a checkout starts from.
Path restore_request_file(const Traces& traces, const Path& checkout);

// Empty outside git and on a detached HEAD. Starts no git.
std::string branch_at(const Path& folder);

}  // namespace cm::hook
