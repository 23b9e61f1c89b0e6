// Skills and saved prompts, as the agents keep them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agents/agent.h"
#include "agents/typed_text.h"

namespace cm::agents {

struct Skill {
  std::string name;
  std::string description;  // by which the agent chooses it
  std::string body;
  Path file;
};

// The skills and saved prompts that the agent has in a checkout, the user's own too.
std::vector<Skill> skills_of(const Agent& agent, const Places& places, const Path& checkout);

// The text of each saved prompt in these folders, without its front matter.
Strings prompts_in(const std::vector<Path>& folders);

// For an agent that keeps only what a command expands to, as if that had been typed.
class SavedPrompts {
 public:
  using Finder = Strings (*)(const Places&, const Path& folder);
  explicit SavedPrompts(Finder find) : find_(find) {}

  // Of a saved prompt, only what fills its blanks.
  TypedText typed_in(std::string_view message, const Path& folder);

 private:
  Finder find_;
  std::optional<Strings> prompts_;
};

// The folders of the Agent Skills convention, which several agents read.
std::vector<Path> shared_skill_folders(const Places& places, const Path& checkout);

// Where a project's new skill goes, and what that file holds.
Path new_skill_file(const Agent& agent, const Places& places, const Path& checkout, const std::string& name);
std::string skill_file_text(const Skill& skill);

}  // namespace cm::agents
