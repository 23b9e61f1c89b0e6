#include "agents/agent.h"

#include <algorithm>

#include "agents/claude/claude.h"
#include "agents/codex/codex.h"
#include "agents/copilot/copilot.h"
#include "agents/cursor/cursor.h"
#include "agents/gemini/gemini.h"
#include "agents/opencode/opencode.h"
#include "agents/pi/pi.h"
#include "base/error.h"
#include "base/unicode.h"
#include "index/watch.h"

namespace cm::agents {

std::span<const Agent> all_agents() {
  static const std::array agents{claude::describe(),  codex::describe(), gemini::describe(), opencode::describe(),
                                 copilot::describe(), pi::describe(),    cursor::describe()};
  return agents;
}

// No part of an Agent, or the static cm-hook would have to link the readers' libraries.
std::span<const Format> transcript_formats() {
  static const std::array formats{claude::transcripts(),   codex::transcripts(),   gemini::transcripts(),
                                  opencode::transcripts(), copilot::transcripts(), pi::transcripts(),
                                  cursor::transcripts()};
  return formats;
}

const Agent& lead_agent() {
  return all_agents().front();
}

const Agent* find_agent(std::string_view name) {
  const auto agents = all_agents();
  const auto found = std::ranges::find(agents, name, &Agent::name);
  return found == agents.end() ? nullptr : &*found;
}

const Agent* calling_agent() {
  const auto is_set = [](const std::string& name) { return environment(name.c_str()).has_value(); };
  for (const Agent& agent : all_agents()) {
    if (std::ranges::any_of(agent.shell_variables, is_set)) return &agent;
  }
  return nullptr;
}

Strings agent_names() {
  Strings names;
  for (const Agent& agent : all_agents()) names.push_back(agent.name);
  return names;
}

Strings wired_names() {
  Strings names = agent_names();
  std::erase_if(names, [](const std::string& name) { return find_agent(name)->settings_files == nullptr; });
  return names;
}

Strings model_names() {
  Strings names = agent_names();
  std::erase_if(names, [](const std::string& name) { return find_agent(name)->client.ask == nullptr; });
  return names;
}

Variables place_variables() {
  const Places places = Places::from_environment();
  Variables variables = store_variables();
  for (const Agent& agent : all_agents()) {
    if (agent.home_variable != nullptr && environment(agent.home_variable))
      variables[agent.home_variable] = places.folder(agent.home_variable, {});
  }
  return variables;
}

std::string slug_of(std::string_view path) {
  std::string slug;
  while (!path.empty()) {
    const char32_t c = take_code_point(path);
    const bool is_kept = c < 0x80 && is_alphanumeric(static_cast<char>(c));
    // JavaScript sees two characters in an emoji.
    slug.append(c > 0xFFFF ? 2 : 1, is_kept ? static_cast<char>(c) : '-');
  }
  return slug;
}

std::vector<Loadable> first_of(const Launch& launch, const Path& folder, const Strings& names, LoadReason reason) {
  std::vector<Loadable> files;
  std::string obstacle;
  for (const auto& name : names) {
    files.push_back({folder / name, reason, obstacle});
    if (obstacle.empty() && launch.has(folder / name)) obstacle = name + " is loaded in its place";
  }
  return files;
}

std::string obstacle_outside_project(const Launch& launch, const Path& file) {
  return is_within(file, launch.checkout) ? "" : "it takes no import from outside the project";
}

bool fits_any(const Strings& globs, const Path& file) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    const bool is_as_deep = std::ranges::count(glob, '/') == std::ranges::count(file.native(), '/');
    return (is_as_deep || contains(glob, "**")) && index::covers_file({glob}, file);
  });
}

std::string without_json_comments(std::string_view text) {
  std::string bare(text);
  for (size_t at = 0; at < bare.size(); ++at) {
    const std::string_view mark = text.substr(at, 2);
    if (mark.front() == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (mark == "//" || (mark == "/*" && text.find("*/", at + 2) != std::string_view::npos)) {
      const size_t end = mark == "//" ? std::min(text.find('\n', at), text.size()) : text.find("*/", at + 2) + 2;
      for (; at < end; ++at) bare[at] = text[at] == '\n' || text[at] == '\r' ? text[at] : ' ';
      --at;
    }
  }
  return bare;
}

Json json_settings(const Path& file) {
  try {
    std::string text = is_file(file) ? without_json_comments(read_file(file)) : "null";
    if (auto settings = Json::try_parse(text)) return *settings;
    for (size_t at = text.find(','); at != std::string::npos; at = text.find(',', at + 1)) {
      const size_t next = text.find_first_not_of(" \t\r\n", at + 1);
      if (next != std::string::npos && (text[next] == ']' || text[next] == '}')) text[at] = ' ';
    }
    return Json::parse(text, file.native());
  } catch (const Error&) {
    return {};
  }
}

Hooks plugin_hooks() {
  return {.events = {{"SessionStart", Moment::start},
                     {"UserPromptSubmit", Moment::prompt},
                     {"PreToolUse", Moment::before_tool},
                     {"AfterTool", Moment::after_tool},
                     {"Stop", Moment::work},
                     {"SessionEnd", Moment::end}},
          .shell_tool = "bash",
          .files_of = files_in_fields,
          .takes_context_before_tool = false,
          .denial = permission_denial};
}

Json permission_denial(std::string_view event, std::string_view reason) {
  const Json output =
      Json::object({{"hookEventName", event}, {"permissionDecision", "deny"}, {"permissionDecisionReason", reason}});
  return Json::object({{"hookSpecificOutput", output}});
}

std::vector<FileEdit> edits_in_fields(std::string_view tool, const Json& input) {
  if (tool.starts_with("mcp_")) return {};
  std::vector<FileEdit> edits;
  for (const Json& edit : input["edits"].is_array() ? input["edits"].items() : std::vector{input}) {
    for (const std::string_view field : {"content", "new_string", "new_source"}) {
      if (!edit[field].is_text()) continue;
      edits.push_back({input["file_path"].text(input["notebook_path"].text()), edit[field].text(),
                       edit["old_string"].text(), field == "content"});
    }
  }
  return edits;
}

Strings files_in_fields(std::string_view tool, const Json& input) {
  if (tool.starts_with("mcp_")) return {};
  return {input["file_path"].text(), input["notebook_path"].text(), input["absolute_path"].text(), input["path"].text(),
          input["filePath"].text()};
}

}  // namespace cm::agents
