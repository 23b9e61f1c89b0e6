// Skills and saved prompts, as the agents keep them.
#pragma once

#include <string>
#include <vector>

#include "agents/agent.h"

namespace cm::agents {

struct Skill {
  std::string name;
  std::string description;  // by which the agent chooses it
  std::string body;
  Path file;
};

// The skills and saved prompts that the agent has in a checkout, the user's own too.
std::vector<Skill> skills_of(const Agent& agent, const Places& places, const Path& checkout);

// Where a project's new skill goes, and what that file holds.
Path new_skill_file(const Agent& agent, const Places& places, const Path& checkout, const std::string& name);
std::string skill_file_text(const Skill& skill);

}  // namespace cm::agents
