#include "agents/codex/codex.h"

#include "base/error.h"
#include "base/toml.h"

namespace cm::agents::codex {
namespace {

constexpr const char* home_variable = "CODEX_HOME";

SettingsFiles settings_files(const Places& places) {
  return {home(places) / "hooks.json", home(places) / "config.toml"};
}

// Most settings do not have `word`, and a hook has no time to parse them for nothing.
Json setting(const Places& places, const std::string& key, std::string_view word) {
  const Path file = settings_files(places).servers;
  try {
    const std::string text = is_file(file) ? read_file(file) : "";
    if (!contains(text, word)) return {};
    for (const TomlEntry& entry : toml_entries(file, text)) {
      if (entry.key == key) return entry.value;
    }
    return {};
  } catch (const Error&) {
    return {};  // nor can the agent read them
  }
}

// Only in a project does an empty override replace its neighbour.
std::vector<Loadable> everywhere(const Launch& launch) {
  const Path folder = home(launch.places);
  if (!launch.has_text(folder / "AGENTS.override.md")) return {{folder / "AGENTS.md", LoadReason::user}};
  return first_of(launch, folder, {"AGENTS.override.md", "AGENTS.md"}, LoadReason::user);
}

std::vector<Loadable> in_folder(const Launch& launch, const Path& folder, LoadReason where) {
  if (where == LoadReason::parent) return {};
  Strings names{"AGENTS.override.md", "AGENTS.md"};
  for (auto& name : setting(launch.places, "project_doc_fallback_filenames", "project_doc_fallback").texts())
    names.push_back(std::move(name));
  std::vector<Loadable> files = first_of(launch, folder, names, where);
  if (setting(launch.places, "projects." + launch.checkout.string(), "untrusted")["trust_level"].text() ==
      "untrusted") {
    for (Loadable& file : files) file.obstacle = "the project is marked as untrusted";
  }
  return files;
}

size_t project_bytes(const Places& places) {
  return static_cast<size_t>(setting(places, "project_doc_max_bytes", "project_doc_max").integer(32768));
}

std::vector<Path> skill_folders(const Places& places, const Path& checkout) {
  return {checkout / ".agents/skills", places.home / ".agents/skills", home(places) / "skills",
          home(places) / "prompts"};
}

bool sent(std::string_view /*event*/, const Json& payload) {
  return contains(payload["transcript_path"].text(), "/rollout-") || payload["turn_id"].is_text();
}

std::vector<FileEdit> edits_of(std::string_view tool, const Json& input) {
  if (tool != "apply_patch") return edits_in_fields(tool, input);
  std::vector<FileEdit> edits;
  const std::string patch = input["command"].text();
  for (const auto line : split_lines(patch)) {
    const size_t label_end = line.find(": ");
    if (line.starts_with("*** ") && label_end != std::string_view::npos)
      edits.push_back({std::string(trim(line.substr(label_end + 2)))});
    if (line.starts_with('+') && !edits.empty()) edits.back().added.append(line.substr(1)).append("\n");
    if (line.starts_with('-') && !edits.empty()) edits.back().removed.append(line.substr(1)).append("\n");
  }
  return edits;
}

Strings files_of(std::string_view tool, const Json& input) {
  if (tool != "apply_patch") return files_in_fields(tool, input);
  Strings files;
  for (const auto& edit : edits_of(tool, input)) files.push_back(edit.file);
  return files;
}

}  // namespace

Path home(const Places& places) {
  return places.folder(home_variable, places.home / ".codex");
}

Agent describe() {
  return {.name = "codex",
          .title = "Codex",
          .home = home,
          .home_variable = home_variable,
          .shell_variables = {"CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"},
          .dream_skill = [](const Places& places) { return places.home / ".agents/skills/cm-dream/SKILL.md"; },
          .resume = "codex resume ",
          .loading = {.everywhere = everywhere, .in_folder = in_folder, .project_bytes = project_bytes},
          .writing = {.main_files = {"AGENTS.md"}},
          .skill_folders = skill_folders,
          .skill_sign = "$",
          .hooks = {.events = {{"SessionStart", Moment::start},
                               {"UserPromptSubmit", Moment::prompt},
                               {"PreToolUse", Moment::before_tool, "Bash|apply_patch"},
                               {"PreCompact", Moment::compaction},
                               {"Stop", Moment::work},
                               {"SubagentStop", Moment::work},
                               {"SessionEnd", Moment::end}},
                    .sent = sent,
                    .shell_tool = "Bash",
                    .files_of = files_of,
                    .edits_of = edits_of,
                    .stop_event = "Stop",
                    .denial = permission_denial,
                    .daemon_argument = "--managed-daemon",
                    .trust_step = "start `codex` and trust the hooks when it asks"},
          .settings_files = settings_files,
          .client = client()};
}

}  // namespace cm::agents::codex
