// A source as text for an agent or a person to read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/database.h"

namespace cm::read {

// The turns of one section of the source's entry. Throws, naming the sections, if it has none of that id.
std::vector<index::Turn> turns_of_section(index::Database& db, const index::Source& source, std::string_view id);

// Lines that start with "#": what the source is, where it is, and its subagents.
std::string render_heading(index::Database& db, const index::Source& source);
// "L12 person prompt: …", with further lines indented so that no text can pass for the start of a turn.
std::string render_turn(const index::Source& source, const index::Turn& turn);

}  // namespace cm::read
