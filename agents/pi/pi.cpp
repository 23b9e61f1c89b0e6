#include "agents/pi/pi.h"

#include "agents/skills.h"

namespace cm::agents::pi {
namespace {

constexpr const char* home_variable = "PI_CODING_AGENT_DIR";

std::vector<Loadable> files_in(const Launch& launch, const Path& folder, LoadReason reason) {
  return first_of(launch, folder, {"AGENTS.override.md", "AGENTS.md", "CLAUDE.md"}, reason);
}

std::vector<Loadable> everywhere(const Launch& launch) {
  return files_in(launch, home(launch.places), LoadReason::user);
}

std::vector<Loadable> in_folder(const Launch& launch, const Path& folder, LoadReason where) {
  std::vector<Loadable> files = files_in(launch, folder, where);
  if (where != LoadReason::parent || folder != launch.enclosing_checkout()) return files;
  // A working tree inside the first stands in for it, with a file of the same name.
  for (const Loadable& own : files_in(launch, launch.checkout, where)) {
    if (!own.obstacle.empty() || !launch.has(own.path)) continue;
    std::erase_if(files, [&](const Loadable& file) { return file.path.filename() == own.path.filename(); });
  }
  return files;
}

SettingsFiles settings_files(const Places& places) {
  return {home(places) / "extensions/cm-memory.js", {}};
}

}  // namespace

Path home(const Places& places) {
  return places.folder(home_variable, places.home / ".pi/agent");
}

Agent describe() {
  return {.name = "pi",
          .title = "pi",
          .home = home,
          .home_variable = home_variable,
          .shell_variables = {"PI_CODING_AGENT"},
          .resume = "pi --session ",
          .loading = {.everywhere = everywhere, .in_folder = in_folder},
          .skill_folders = shared_skill_folders,
          .skill_sign = "/skill:",
          .hooks = plugin_hooks(),
          .settings_files = settings_files};
}

}  // namespace cm::agents::pi
