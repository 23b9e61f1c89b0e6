// Judges a new skill against those that an agent has.
#pragma once

#include <span>

#include "agents/skills.h"
#include "stages/gate/gate.h"

namespace cm::gate {

// One is covered by a skill of its name, by one that is described as doing what `request` asks, and by one that gives
// most of `commands`, which are those that set it apart. In a match, `slug` is the other skill's name.
Judgement check_skill(const index::Vocabulary& vocabulary, std::span<const agents::Skill> existing,
                      std::string_view name, std::string_view request, const Strings& commands);

}  // namespace cm::gate
