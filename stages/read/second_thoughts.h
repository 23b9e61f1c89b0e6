// What becomes of a stored turn, and of what rests on it, when more is known of who said it.
// No decision is lost. Each change has the rules dream the source again.
#pragma once

#include <span>
#include <vector>

#include "agents/conversation.h"
#include "index/database.h"

namespace cm::read {

// They stay searchable, and are no evidence.
void rewind_lines(index::Database& db, std::string_view source, const agents::LineRange& lines);
// Rewinds the typed turns of any other time, and brings back those of these.
void rewind_all_but(index::Database& db, std::string_view source, std::vector<Time> standing);

// Brings the source's typed turns into line with what a newer reader hears in the same file.
void classify_again(index::Database& db, std::string_view source, std::span<const index::Turn> heard);

// Turns that were read from a history file give way to the transcript's, which get their receipts.
void hand_over(index::Database& db, const index::Source& source, std::span<const index::Turn> from_history);

// What only a project's conversations together show: templates, and lines of a history file that a fork's transcript
// has too. Returns the sources that changed.
Strings weed_out_repeats(index::Database& db, index::RowId project);

}  // namespace cm::read
