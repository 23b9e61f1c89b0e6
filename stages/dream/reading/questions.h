// What the cascade asks a model about a batch, and how it reads the answers.
#pragma once

#include "stages/dream/reading/batches.h"
#include "stages/dream/reading/entry_input.h"
#include "stages/model/backend.h"

namespace cm::reading {

model::Prompt extraction_prompt(const Batch& batch, const std::string& background);

// A reply's well-formed entries for the batch's sources, as a list. Throws if there is none. A malformed memory is left
// out and counted in its entry's `malformed`.
Json usable_entries(const Json& reply, const Batch& batch);

model::Prompt triage_prompt(const Batch& batch);
// The list of numbers in a reply. Throws if there is none.
Json picked_turns(const Json& reply);
// The batch with only those exchanges.
Batch keep_picked(Batch batch, const Json& picked);

}  // namespace cm::reading
