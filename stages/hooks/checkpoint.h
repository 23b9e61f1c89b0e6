// Makes checkpoints from transcripts.
#pragma once

#include <optional>

#include "index/checkpoints.h"
#include "index/projects.h"

namespace cm {

// Named after its source, and not yet stored. Nothing if the conversation is private or nothing was typed in it.
std::optional<Checkpoint> checkpoint_of(Store& store, const Path& transcript);

}  // namespace cm
