// A source as text for an agent or a person to read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/database.h"

namespace cm {

// The turns of one section of the source's entry. Throws, naming the sections, if it has none of that id.
std::vector<Turn> turns_of_section(Database& db, const Source& source, std::string_view id);

// Lines that start with "#": what the source is, where it is, and its subagents.
std::string render_heading(Database& db, const Source& source);
// "L12 person prompt: …", with further lines indented so that no text can pass for the start of a turn.
std::string render_turn(const Source& source, const Turn& turn);

}  // namespace cm
