#include "agents/gemini/gemini.h"

#include "agents/skills.h"

namespace cm::agents::gemini {
namespace {

constexpr const char* home_variable = "GEMINI_CLI_HOME";

SettingsFiles settings_files(const Places& places) {
  return {home(places) / "settings.json", home(places) / "settings.json"};
}

// Those of context.fileName, which the project's settings may replace, and GEMINI.md in any case.
std::vector<Loadable> files_in(const Launch& launch, const Path& folder, LoadReason reason) {
  Json named = json_settings(launch.folder / ".gemini/settings.json")["context"]["fileName"];
  if (named.is_null()) named = json_settings(settings_files(launch.places).hooks)["context"]["fileName"];
  std::vector<Loadable> files{{folder / "GEMINI.md", reason}};
  for (const auto& name : named.is_text() ? Strings{named.text()} : named.texts()) {
    // A repository must not have cm read the user's other files.
    const Path file = (folder / name).lexically_normal();
    if (is_within(file, folder) && (reason != LoadReason::user || file.extension() == ".md"))
      files.push_back({file, reason});
  }
  return files;
}

std::vector<Loadable> everywhere(const Launch& launch) {
  return files_in(launch, home(launch.places), LoadReason::user);
}

std::vector<Loadable> in_folder(const Launch& launch, const Path& folder, LoadReason where) {
  return where == LoadReason::parent ? std::vector<Loadable>() : files_in(launch, folder, where);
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
          .loading = {.everywhere = everywhere,
                      .in_folder = in_folder,
                      .deepest_import = 5,
                      .import_obstacle = obstacle_outside_project,
                      .repeats_imports = true},
          .writing = {.main_files = {"GEMINI.md"}, .private_files = {"GEMINI.local.md"}},
          .skill_folders = shared_skill_folders,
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
                    .keeps_start_context = false,
                    .denial = denial},
          .settings_files = settings_files,
          .name_setting = {"context", "fileName"}};
}

}  // namespace cm::agents::gemini
