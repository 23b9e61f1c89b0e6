#pragma once

#include "index/projects.h"

namespace cm::consolidate {

// Ends session memories that have had their time, and retires guesses and observations that nothing has confirmed.
// Age is counted up to the project's newest conversation, so nothing fades while a project rests or the clock is wrong.
// A rule that a person stated never fades: being obeyed leaves no trace.
void fade(index::Store& store, const index::Location& location);

// Brings each memory's importance up to date with its use.
void reweigh(index::Store& store, index::RowId project);

// The same for the entries of conversations. Notes have a rule of their own.
void reweigh_entries(index::Database& db);

}  // namespace cm::consolidate
