#include "agents/skills.h"

#include <fmt/format.h>

#include "base/unicode.h"
#include "text/decoding.h"
#include "text/front_matter.h"
#include "text/statements.h"

namespace cm::agents {
namespace {

constexpr const char* skill_file_name = "SKILL.md";

Skill skill_in(const Path& file) {
  Skill skill{.name = file.filename() == skill_file_name ? file.parent_path().filename() : file.stem(),
              .body = to_valid_utf8(without_bom(text::decode(file, read_file(file)))),
              .file = file};
  skill.description = text::parse_front_matter(skill.body).text({"description"});
  if (skill.description.empty()) {
    const std::vector<text::Statement> statements = text::statements_of(skill.body);
    if (!statements.empty()) skill.description = statements.front().text;
  }
  return skill;
}

}  // namespace

std::vector<Skill> skills_of(const Agent& agent, const Places& places, const Path& checkout) {
  std::vector<Skill> skills;
  for (const Path& folder : agent.skill_folders(places, checkout)) {
    std::error_code means_none;
    fs::recursive_directory_iterator item(folder, fs::directory_options::follow_directory_symlink, means_none);
    for (; !means_none && item != fs::recursive_directory_iterator(); item.increment(means_none)) {
      if (item.depth() >= 2) item.disable_recursion_pending();
      const Path& file = item->path();
      const bool is_one =
          folder.filename() == "skills" ? file.filename() == skill_file_name : file.extension() == ".md";
      if (is_one && is_file(file)) skills.push_back(skill_in(file));
    }
  }
  return skills;
}

Path new_skill_file(const Agent& agent, const Places& places, const Path& checkout, const std::string& name) {
  return agent.skill_folders(places, checkout).front() / name / skill_file_name;
}

std::string skill_file_text(const Skill& skill) {
  // Claude Code runs !`command` while it loads a skill.
  return fmt::format("---\nname: {}\ndescription: {}\n---\n\n{}", Json(skill.name).dump(),
                     Json(shorten(skill.description, 1000)).dump(), replace_all(skill.body, "!`", "! `"));
}

}  // namespace cm::agents
