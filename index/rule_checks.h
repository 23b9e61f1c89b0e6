// Reads from a rule's words what a check could enforce. The cues are in data/cues/events.txt.
#pragma once

#include <string_view>
#include <vector>

#include "index/checks.h"

namespace cm::index {

// A person who asks for a guard gets one also for a program that we do not know.
enum class Programs { known, any };

// Only those whose firing is a breach beyond doubt, so none for a rule with a condition that a hook cannot see. Picking
// a package manager rules out its rivals, but for those that `other_rules` name.
std::vector<Check> checks_in(std::string_view rule, const Strings& other_rules = {},
                             Programs programs = Programs::known);

// Whether the line that it enforces has left its file, and no other line there asks for the same. It reads the file.
bool has_lapsed(const Check& check);

}  // namespace cm::index
