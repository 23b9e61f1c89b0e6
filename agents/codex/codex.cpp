#include "agents/codex/codex.h"

namespace cm::agents::codex {
namespace {

constexpr const char* home_variable = "CODEX_HOME";

// Even an empty override replaces its neighbour.
Path file_in(const Path& folder) {
  return folder / (is_file(folder / "AGENTS.override.md") ? "AGENTS.override.md" : "AGENTS.md");
}

std::vector<Loadable> everywhere(const Launch& launch) {
  return {{file_in(home(launch.places)), LoadReason::user}};
}

std::vector<Loadable> in_folder(const Launch& /*launch*/, const Path& folder, LoadReason where) {
  if (where == LoadReason::parent) return {};
  return {{file_in(folder), where}};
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
  }
  return edits;
}

Strings files_of(std::string_view tool, const Json& input) {
  if (tool != "apply_patch") return files_in_fields(tool, input);
  Strings files;
  for (const auto& edit : edits_of(tool, input)) files.push_back(edit.file);
  return files;
}

SettingsFiles settings_files(const Places& places) {
  return {home(places) / "hooks.json", home(places) / "config.toml"};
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
          .loading = {.everywhere = everywhere, .in_folder = in_folder, .project_bytes = 32768},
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
