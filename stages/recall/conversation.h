// The way back into a conversation: what it is called, how to reopen it, and all of it for another agent to read.
#pragma once

#include <string>
#include <vector>

#include "index/database.h"

namespace cm::recall {

// The source that a person had open: a subagent's work belongs to the conversation that started it.
index::Source conversation_of(index::Database& db, index::Source source);

// One line: its own title, or else its entry's thesis, or else what was typed first.
std::string title_of(index::Database& db, const index::Source& source);

// A shell line. Empty if the transcript is gone, or the source is no conversation.
std::string resume_command(const index::Source& source);

// Each message is a block quote, so that no heading or open fence in it reaches past its end.
std::string as_markdown(index::Database& db, const index::Source& source, const std::vector<index::Turn>& turns);

}  // namespace cm::recall
