#include "agents/copilot/copilot.h"

#include "agents/skills.h"

namespace cm::agents::copilot {
namespace {

constexpr const char* home_variable = "COPILOT_HOME";

std::vector<Loadable> everywhere(const Launch& launch) {
  return {{home(launch.places) / "copilot-instructions.md", LoadReason::user},
          {home(launch.places) / "instructions", LoadReason::rule, "", ".instructions.md"}};
}

std::vector<Loadable> in_folder(const Launch& /*launch*/, const Path& folder, LoadReason where) {
  if (where == LoadReason::parent) return {};
  return {{folder / ".github/copilot-instructions.md", where},
          {folder / "AGENTS.md", where},
          {folder / "CLAUDE.md", where},
          {folder / "GEMINI.md", where},
          {folder / ".github/instructions", LoadReason::rule, "", ".instructions.md"},
          {folder / ".claude/rules", LoadReason::rule}};
}

SettingsFiles settings_files(const Places& places) {
  return {home(places) / "hooks/cm-memory.json", home(places) / "mcp-config.json"};
}

}  // namespace

Path home(const Places& places) {
  return places.folder(home_variable, places.home / ".copilot");
}

Agent describe() {
  return {.name = "copilot",
          .title = "Copilot CLI",
          .home = home,
          .home_variable = home_variable,
          .shell_variables = {"COPILOT_CLI"},
          .resume = "copilot --resume=",
          .loading = {.everywhere = everywhere,
                      .in_folder = in_folder,
                      .deepest_import = 4,
                      .import_obstacle = obstacle_outside_project,
                      .repeats_imports = true,
                      .skips_copies = true},
          .skill_folders = shared_skill_folders,
          .hooks = {.events = {{"SessionStart", Moment::start},
                               {"UserPromptSubmit", Moment::prompt},
                               {"PreToolUse", Moment::before_tool, "Bash|Read|Edit|Write"},
                               {"Stop", Moment::work},
                               {"SessionEnd", Moment::end}},
                    .shell_tool = "Bash",
                    .files_of = files_in_fields,
                    .wants_bare_context = true,
                    .denial = permission_denial},
          .settings_files = settings_files};
}

}  // namespace cm::agents::copilot
