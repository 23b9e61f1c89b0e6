#include "agents/gemini/gemini.h"

namespace cm::agents::gemini {
namespace {

constexpr const char* home_variable = "GEMINI_CLI_HOME";

SettingsFiles settings_files(const Places& places) {
  return {home(places) / "settings.json", home(places) / "settings.json"};
}

std::vector<Loadable> everywhere(const Launch& launch) {
  return {{home(launch.places) / "GEMINI.md", LoadReason::user}};
}

// By context.fileName. The settings may have comments, so they are searched and not parsed.
bool reads_agents_md(const Places& places) {
  const Path file = settings_files(places).hooks;
  try {
    return is_file(file) && contains(read_file(file), "\"AGENTS.md\"");
  } catch (const Error&) {
    return false;  // nor can the agent read them
  }
}

std::vector<Loadable> in_folder(const Launch& launch, const Path& folder, LoadReason where) {
  if (where == LoadReason::parent) return {};
  std::vector<Loadable> files{{folder / "GEMINI.md", where}};
  if (is_file(folder / "AGENTS.md") && reads_agents_md(launch.places)) files.push_back({folder / "AGENTS.md", where});
  return files;
}

std::vector<Path> skill_folders(const Places& places, const Path& checkout) {
  return {checkout / ".agents/skills", places.home / ".agents/skills"};
}

bool sent(std::string_view event, const Json& payload) {
  return event.starts_with("Before") || event.starts_with("After") || payload["timestamp"].is_text() ||
         contains(payload["transcript_path"].text(), "/.gemini/");
}

Json denial(std::string_view /*event*/, std::string_view reason) {
  return Json::object({{"decision", "deny"}, {"reason", reason}});
}

}  // namespace

Path home(const Places& places) {
  return places.folder(home_variable, places.home) / ".gemini";
}

Agent describe() {
  return {.name = "gemini",
          .title = "Gemini CLI",
          .home = home,
          .home_variable = home_variable,
          .shell_variables = {"GEMINI_CLI"},
          .resume = "gemini --resume ",
          .loading = {.everywhere = everywhere, .in_folder = in_folder, .deepest_import = 5},
          .skill_folders = skill_folders,
          .hooks = {.events = {{"SessionStart", Moment::start},
                               {"BeforeAgent", Moment::prompt},
                               {"BeforeTool", Moment::before_tool, "run_shell_command|write_file|replace"},
                               {"AfterTool", Moment::after_tool, "read_file|write_file|replace"},
                               {"AfterAgent", Moment::work},
                               {"SessionEnd", Moment::end}},
                    .timeout_unit = 1,
                    .sent = sent,
                    .shell_tool = "run_shell_command",
                    .files_of = files_in_fields,
                    .edits_of = edits_in_fields,
                    .stop_event = "AfterAgent",
                    .takes_context_before_tool = false,
                    .denial = denial},
          .settings_files = settings_files};
}

}  // namespace cm::agents::gemini
