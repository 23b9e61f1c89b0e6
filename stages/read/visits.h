// What a conversation says while it works in another project is a source of that project: a visit.
#pragma once

#include <map>

#include "agents/transcript.h"
#include "index/privacy.h"

namespace cm::read {

// A visit shares its file with the conversation, and is read with it.
bool is_visit(const index::Source& source);

// Takes the turns of other projects out of the batch and stores them. Their sources are added to `visits`, by id.
void store_visits(index::Store& store, index::Privacy& privacy, agents::Batch& batch,
                  std::map<std::string, index::Source>& visits);

}  // namespace cm::read
