// Recurring procedures as skills: drafted by mining, and seen by no agent until a person accepts them.
#pragma once

#include <string_view>
#include <vector>

#include "stages/mine/mine.h"

namespace cm::mine {

// Writes _drafts/skills/NAME/SKILL.md for each procedure that no skill or command has, and puts it in the pool.
std::vector<Proposal> mine_skills(index::Store& store, const index::Location& location);

// Its title is "Skill: NAME", and its angle its steps on one line.
bool is_skill(index::Database& db, const index::Idea& idea);
Path skill_draft(const index::Store& store, const index::Location& location, const index::Idea& idea);

enum class Ruling { accept, reject };
struct Ruled {
  gate::Judgement judgement;  // unless it allows, a skill or command has come to cover it, and nothing changed
  std::string summary;        // one line for people
  Path file;                  // of an accepted skill
};
// For an open idea of this project, by its id. Accepting a skill moves its draft, as the person
// left it, to .claude/skills/. Accepting a topic throws: it is drafted instead. Logged under the living Run.
Ruled rule_on_idea(index::Store& store, const index::Location& location, std::string_view id, Ruling ruling);

}  // namespace cm::mine
