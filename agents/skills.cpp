#include "agents/skills.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/error.h"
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

std::vector<Path> skill_files(const std::vector<Path>& folders) {
  std::vector<Path> files;
  for (const Path& folder : folders) {
    std::error_code means_none;
    fs::recursive_directory_iterator item(folder, fs::directory_options::follow_directory_symlink, means_none);
    for (; !means_none && item != fs::recursive_directory_iterator(); item.increment(means_none)) {
      if (item.depth() >= 2) item.disable_recursion_pending();
      const Path& file = item->path();
      const bool is_one =
          folder.filename() == "skills" ? file.filename() == skill_file_name : file.extension() == ".md";
      if (is_one && is_file(file)) files.push_back(file);
    }
  }
  return files;
}

// Nothing unless `message` is `prompt` with its blanks filled in. What a shell command filled in is left out.
std::optional<std::string> arguments_to(std::string_view prompt, std::string_view message) {
  static const RE2 up_to_blank(R"((?s)(.*?)(\$(?:\{[^}\n]*\}|[A-Z][A-Z0-9_]*|\d+|@)|!`[^`]+`|\z))");
  constexpr size_t least_fixed = 20;  // fewer bytes could be typed by chance
  re2::StringPiece rest(prompt);
  Strings arguments;
  std::string open_blank;
  size_t fixed_bytes = 0;
  const auto fill = [&](std::string_view words) {
    if (!open_blank.starts_with('!') && !words.empty() && words != open_blank && !contains(arguments, words))
      arguments.emplace_back(words);
  };
  for (std::string piece, blank; !rest.empty() && RE2::Consume(&rest, up_to_blank, &piece, &blank);) {
    const std::string_view fixed = trim(piece);
    if (fixed.empty() && open_blank.starts_with('!')) continue;
    const size_t at = message.find(fixed);
    if (at == std::string_view::npos || (at > 0 && open_blank.empty())) return std::nullopt;
    fill(trim(message.substr(0, at)));
    message.remove_prefix(at + fixed.size());
    fixed_bytes += fixed.size();
    open_blank = blank;
  }
  // With no blank for them, arguments follow on a line of their own.
  if (fixed_bytes < least_fixed || (open_blank.empty() && !message.empty() && !message.starts_with('\n')))
    return std::nullopt;
  fill(trim(message));
  return join(arguments, " ");
}

}  // namespace

std::vector<Skill> skills_of(const Agent& agent, const Places& places, const Path& checkout) {
  std::vector<Skill> skills;
  for (const Path& file : skill_files(agent.skill_folders(places, checkout))) skills.push_back(skill_in(file));
  return skills;
}

Strings prompts_in(const std::vector<Path>& folders) {
  Strings prompts;
  for (const Path& file : skill_files(folders)) {
    try {
      const std::string text = to_valid_utf8(without_bom(read_file(file)));
      const auto lines = split_lines(text);
      const auto front = static_cast<std::ptrdiff_t>(std::min(text::parse_front_matter(text).lines, lines.size()));
      prompts.push_back(join({lines.begin() + front, lines.end()}, "\n"));
    } catch (const Error&) {
      continue;  // nor can the agent read it
    }
  }
  return prompts;
}

TypedText SavedPrompts::typed_in(std::string_view message, const Path& folder) {
  if (!prompts_) prompts_ = find_(Places::from_environment(), folder);
  const std::string text = replace_all(trim(message), "\r\n", "\n");
  std::string own = text;
  for (const std::string& prompt : *prompts_) {
    if (auto arguments = arguments_to(prompt, text); arguments && arguments->size() < own.size())
      own = std::move(*arguments);
  }
  TypedText typed = separate_typed(own);
  if (own != text) typed.around.append("\n").append(text);
  return typed;
}

std::vector<Path> shared_skill_folders(const Places& places, const Path& checkout) {
  return {checkout / ".agents/skills", places.home / ".agents/skills"};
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
