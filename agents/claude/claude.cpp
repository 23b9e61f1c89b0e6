#include "agents/claude/claude.h"

#include <algorithm>
#include <charconv>

#include "base/git.h"
#include "base/unicode.h"

namespace cm::agents::claude {
namespace {

constexpr const char* home_variable = "CLAUDE_CONFIG_DIR";
#ifdef __APPLE__
constexpr const char* managed_file = "/Library/Application Support/ClaudeCode/CLAUDE.md";
#else
constexpr const char* managed_file = "/etc/claude-code/CLAUDE.md";
#endif

std::vector<Loadable> everywhere(const Launch& launch) {
  return {{launch.managed.empty() ? managed_file : launch.managed, LoadReason::managed},
          {home(launch.places) / "CLAUDE.md", LoadReason::user},
          {home(launch.places) / "rules", LoadReason::rule}};
}

std::array<Path, 3> layers_of_settings(const Places& places, const Path& checkout) {
  return {checkout / ".claude/settings.local.json", checkout / ".claude/settings.json", home(places) / "settings.json"};
}

Strings excluded(const Launch& launch) {
  Strings globs;
  for (const Path& file : layers_of_settings(launch.places, launch.checkout)) {
    const Json settings = json_settings(file);
    for (const Json& glob : settings["claudeMdExcludes"].items()) globs.push_back(glob.text());
  }
  return globs;
}

// Any file of its own in the project hides AGENTS.md, as does one above the project.
std::string obstacle_to_agents_md(const Launch& launch) {
  const Path enclosing = launch.enclosing_checkout();
  for (Path folder = launch.folder;; folder = folder.parent_path()) {
    Strings names{"CLAUDE.local.md"};
    if (folder != enclosing) names.emplace_back("CLAUDE.md");
    if (is_within(folder, launch.checkout)) names.emplace_back(".claude/CLAUDE.md");
    for (const auto& name : names) {
      if (launch.has_text(folder / name) && !fits_any(excluded(launch), folder / name))
        return (folder / name).lexically_relative(launch.checkout).string() + " hides it";
    }
    if (!folder.has_relative_path()) return {};
  }
}

std::vector<Loadable> in_folder(const Launch& launch, const Path& folder, LoadReason where) {
  const Loadable local{folder / "CLAUDE.local.md", where == LoadReason::project ? LoadReason::local : where};
  // A working tree inside the first has its own copy of what is checked in.
  if (where == LoadReason::parent && folder == launch.enclosing_checkout()) return {local};
  return {{folder / "CLAUDE.md", where},
          {folder / ".claude/CLAUDE.md", where},
          local,
          {folder / "AGENTS.md", where, launch.has(folder / "AGENTS.md") ? obstacle_to_agents_md(launch) : ""},
          {folder / ".claude/rules", LoadReason::rule}};
}

SettingsFiles settings_files(const Places& places) {
  return {home(places) / "settings.json", places.folder(home_variable, places.home) / ".claude.json"};
}

std::string import_obstacle(const Launch& launch, const Path& file) {
  if (is_within(file, launch.folder)) return {};
  const Json projects = json_settings(settings_files(launch.places).servers)["projects"];
  for (const Path& folder : {launch.folder, launch.checkout}) {
    if (projects[folder.native()]["hasClaudeMdExternalIncludesApproved"].boolean()) return {};
  }
  return "an import from outside this folder needs your approval";
}

// Working trees share it. A checked-in setting is a stranger's, who may not choose which of the user's notes are read.
Path memory_folder(const Places& places, const Path& checkout) {
  const auto repository = Checkout::containing(checkout);
  for (const Path& file : layers_of_settings(places, checkout)) {
    const Path named = places.expand(json_settings(file)["autoMemoryDirectory"].text());
    if (!named.is_absolute()) continue;
    if (file.parent_path() == home(places) || (repository && !repository->tracks(file))) return named;
  }
  return project_folder(home(places), repository ? repository->main_root() : checkout) / "memory";
}

std::vector<Path> skill_folders(const Places& places, const Path& checkout) {
  return {checkout / ".claude/skills", checkout / ".claude/commands", home(places) / "skills",
          home(places) / "commands"};
}

}  // namespace

Path home(const Places& places) {
  return places.folder(home_variable, places.home / ".claude");
}

// A long name is cut, and gets Java's hash of the path's UTF-16 in base 36.
Path project_folder(const Path& agent_home, const Path& project) {
  constexpr size_t longest = 200;
  std::string name = slug_of(project.native());
  if (name.size() <= longest) return agent_home / "projects" / name;
  std::uint32_t hash = 0;
  for (std::string_view rest = project.native(); !rest.empty();) {
    const char32_t c = take_code_point(rest);
    if (c > 0xFFFF) hash = 31 * hash + 0xD7C0 + (c >> 10U);
    hash = 31 * hash + (c > 0xFFFF ? 0xDC00 + (c & 0x3FFU) : c);
  }
  std::array<char, 8> digits{};
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), std::min(hash, 0 - hash), 36).ptr;
  name.resize(longest);
  return agent_home / "projects" / name.append("-").append(digits.data(), end);
}

Agent describe() {
  return {.name = "claude",
          .title = "Claude Code",
          .home = home,
          .home_variable = home_variable,
          .shell_variables = {"CLAUDECODE"},
          .longest_output = 26000,
          .resume = "claude --resume ",
          .loading = {.everywhere = everywhere,
                      .in_folder = in_folder,
                      .deepest_import = 4,
                      .import_obstacle = import_obstacle,
                      .excluded = excluded,
                      .memory_folder = memory_folder,
                      .memory_file = "MEMORY.md",
                      .memory_lines = 200,
                      .subagent_memory = {".claude/agent-memory", ".claude/agent-memory-local"}},
          .writing = {.main_files = {"CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"},
                      .private_files = {"CLAUDE.local.md", ".claude/rules/cm-memory.md",
                                        ".claude/rules/cm-memory.local.md"},
                      .rules_folder = ".claude/rules",
                      .user_file = "CLAUDE.md",
                      .user_rules_folder = "rules"},
          .skill_folders = skill_folders,
          .skill_sign = "/",
          .hooks = {.events = {{"SessionStart", Moment::start},
                               {"UserPromptSubmit", Moment::prompt},
                               {"PreToolUse", Moment::before_tool, "Bash|Read|Edit|Write|MultiEdit|NotebookEdit"},
                               {"PreCompact", Moment::compaction},
                               {"Stop", Moment::work},
                               {"SubagentStop", Moment::work},
                               {"SessionEnd", Moment::end},
                               {.name = "PostToolUse", .moment = Moment::work, .is_installed = false},
                               {.name = "PostToolUseFailure", .moment = Moment::work, .is_installed = false}},
                    .shell_tool = "Bash",
                    .files_of = files_in_fields,
                    .edits_of = edits_in_fields,
                    .stop_event = "Stop",
                    .denial = permission_denial,
                    .off_switch = "disableAllHooks",
                    .has_plugin =
                        [](const Json& settings) { return settings["enabledPlugins"]["cm@claude-memory"].boolean(); }},
          .settings_files = settings_files,
          .client = client()};
}

}  // namespace cm::agents::claude
