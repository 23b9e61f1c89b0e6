#include "agents/opencode/opencode.h"

namespace cm::agents::opencode {
namespace {

constexpr const char* home_variable = "XDG_DATA_HOME";

Path settings_folder(const Places& places) {
  return places.folder("XDG_CONFIG_HOME", places.home / ".config") / "opencode";
}

std::vector<Loadable> everywhere(const Launch& launch) {
  const Path own = settings_folder(launch.places) / "AGENTS.md";
  return {{own, LoadReason::user},
          {launch.places.home / ".claude/CLAUDE.md", LoadReason::user,
           launch.has(own) ? own.string() + " is loaded in its place" : ""}};
}

// One AGENTS.md on the way hides every CLAUDE.md.
std::vector<Loadable> in_folder(const Launch& launch, const Path& folder, LoadReason where) {
  if (where == LoadReason::parent) return {};
  std::vector<Loadable> files = first_of(launch, folder, {"AGENTS.md", "CLAUDE.md"}, where);
  if (!is_within(launch.folder, folder)) return files;
  for (Path step = launch.folder; is_within(step, launch.checkout) && step.has_relative_path();
       step = step.parent_path()) {
    if (launch.has(step / "AGENTS.md")) files.back().obstacle = "AGENTS.md is loaded in its place";
  }
  return files;
}

SettingsFiles settings_files(const Places& places) {
  return {settings_folder(places) / "plugins/cm-memory.js", {}};
}

}  // namespace

Path home(const Places& places) {
  return places.folder(home_variable, places.home / ".local/share") / "opencode";
}

Agent describe() {
  return {.name = "opencode",
          .title = "OpenCode",
          .home = home,
          .home_variable = home_variable,
          .shell_variables = {"OPENCODE"},
          .resume = "opencode --session ",
          .loading = {.everywhere = everywhere, .in_folder = in_folder},
          .hooks = plugin_hooks(),
          .settings_files = settings_files};
}

}  // namespace cm::agents::opencode
