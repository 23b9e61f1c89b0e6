// What a person keeps asking for.
#pragma once

#include <vector>

#include "index/routines.h"
#include "index/store.h"

namespace cm::mine {

// Those that a person has dismissed or saved.
enum class Closed { left_out, included };

// Best first. A model's stand, and the rules add what they find in
// the latest prompts that no model has read. It writes nothing, and its cost does not grow with the history.
std::vector<index::Routine> routines_of(index::Store& store, index::RowId project, Closed closed = Closed::left_out);

// {id, name, text, conversations, evidence}
Json routine_json(const index::Routine& routine);

}  // namespace cm::mine
