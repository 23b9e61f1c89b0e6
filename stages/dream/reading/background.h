// What a model is told beside the turns.
#pragma once

#include <string>
#include <vector>

#include "index/projects.h"
#include "stages/dream/reading/backlog.h"

namespace cm::reading {

// The statements that agents load in the project, without our own lines. Redacted.
std::vector<index::InstructionLine> loaded_lines(index::Store& store, const index::Location& location);

// The instruction text, the known memories and the known routines. Each takes at most `most_tokens`, and where it does
// not fit, what is closest to the batch stays. The rules' guesses are left out, so that the model judges for itself.
std::string render_background(index::Store& store, index::RowId project, const Batch& batch, std::int64_t most_tokens);

// Turns that a model has read and that resemble the batch's, so that it can tell a second mention. They are at most
// about as many tokens as the batch. Those that a memory cites are left to that memory.
Batch earlier_turns_like(index::Database& db, index::RowId project, const Batch& batch, std::int64_t most_tokens);

}  // namespace cm::reading
