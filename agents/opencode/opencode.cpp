#include "agents/opencode/opencode.h"

#include "agents/skills.h"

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

// A relative glob counts from each folder on the way. Outside itself, a repository may name only Markdown:
// cm passes these files on to a model.
std::vector<Loadable> named(const Launch& launch) {
  std::vector<Loadable> files;
  for (const Path& settings : settings_folders(launch.places, launch.folder, launch.checkout)) {
    for (const auto& glob : setting_in(settings, "instructions").texts()) {
      for (Path step = launch.folder;; step = step.parent_path()) {
        for (Path& file : launch.files_matching(step / launch.places.expand(glob))) {
          if (is_within(real_path(file), launch.checkout) || real_path(file).extension() == ".md" ||
              settings == settings_folder(launch.places))
            files.push_back({std::move(file), LoadReason::named});
        }
        if (step == launch.checkout || !step.has_relative_path()) break;
      }
    }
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

std::vector<Path> settings_folders(const Places& places, const Path& folder, const Path& top) {
  std::vector<Path> folders{settings_folder(places)};
  for (Path step = folder; is_within(step, top) && step.has_relative_path(); step = step.parent_path())
    folders.insert(folders.end(), {step, step / ".opencode"});
  return folders;
}

Json setting_in(const Path& folder, std::string_view key) {
  const Json value = json_settings(folder / "opencode.jsonc")[key];
  return value.is_null() ? json_settings(folder / "opencode.json")[key] : value;
}

Agent describe() {
  return {.name = "opencode",
          .title = "OpenCode",
          .home = home,
          .home_variable = home_variable,
          .shell_variables = {"OPENCODE"},
          .resume = "opencode --session ",
          .loading = {.everywhere = everywhere, .in_folder = in_folder, .named = named},
          .skill_folders = shared_skill_folders,
          .hooks = plugin_hooks(),
          .settings_files = settings_files};
}

}  // namespace cm::agents::opencode
