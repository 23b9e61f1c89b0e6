// Makes checkpoints from transcripts.
#pragma once

#include <optional>

#include "index/checkpoints.h"
#include "index/projects.h"

namespace cm::hook {

// Named after its source, and not yet stored. Nothing if the conversation is private or nothing was typed in it.
std::optional<index::Checkpoint> checkpoint_of(index::Store& store, const Path& transcript);

}  // namespace cm::hook
