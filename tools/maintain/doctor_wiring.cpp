// The doctor's checks of what `cm install` sets up.
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/process.h"
#include "base/programs.h"
#include "stages/night/night.h"
#include "tools/hook/traces.h"
#include "tools/maintain/doctor.h"
#include "tools/setup/agents.h"
#include "tools/setup/installer.h"

namespace cm::maintain {
namespace {

constexpr const char* install_again = "cm install";

bool server_answers() {
  const ProcessResult result = run_process({.arguments = {our_program("cm-mcp")},
                                            .input = R"({"jsonrpc":"2.0","id":1,"method":"ping"})"
                                                     "\n"});
  const auto reply = Json::try_parse(result.output);
  return reply && (*reply)["result"].is_object();
}

bool has_part_of(const setup::Installer& installer, const std::string& owner) {
  return std::ranges::find(installer.installed(), owner, &setup::Part::owner) != installer.installed().end();
}

// What is there and right, but may still not run.
Diagnosis activity_of(const Places& places, const agents::Agent& agent, const std::string& wiring) {
  const agents::Hooks& hooks = agent.hooks;
  if (!hooks.off_switch.empty() && setup::hook_settings(places, agent)[hooks.off_switch].boolean()) {
    return {agent.name, Health::problem, hooks.off_switch + " keeps the hooks from running",
            "take it out of " + agent.settings_files(places).hooks.string()};
  }
  if (const auto age = hook::age_of(hook::Traces(places.data).file("seen-" + agent.name))) {
    return {agent.name, Health::ok, fmt::format("{}; a hook last ran at {}", wiring, format_time(now() - *age))};
  }
  return {agent.name, Health::note, wiring + ", but no hook has run yet",
          hooks.trust_step.empty() ? "start a new conversation" : hooks.trust_step};
}

}  // namespace

void check_programs(Diagnoses& diagnoses) {
  const std::string reinstall = "install cm again, from its package or with `cmake --install`";
  const auto before = diagnoses.size();
  for (const char* name : {"cm-hook", "cm-mcp", "cm-dream", "cm-dispatcher"}) {
    const Path program = our_program(name);
    if (access(program.c_str(), X_OK) == 0) continue;
    diagnoses.push_back(
        {"programs", Health::problem, fmt::format("{}: {}", program.string(), errno_text(errno)), reinstall});
  }
  if (diagnoses.size() > before) return;
  if (!run_process({.arguments = {our_program("cm-hook"), "--help"}}).ok()) {
    diagnoses.push_back({"programs", Health::problem, "cm-hook does not start", reinstall});
  } else if (!server_answers()) {
    diagnoses.push_back({"programs", Health::problem, "cm-mcp does not answer", "run `cm mcp` to see why"});
  } else {
    diagnoses.push_back({"programs", Health::ok,
                         "cm-hook starts and cm-mcp answers, in " + our_program("cm-hook").parent_path().string()});
  }
  if (const auto first = find_program("cm"); first && real_path(*first) != real_path(our_program("cm"))) {
    const Path second_name = our_program("claude-memory");
    diagnoses.push_back(
        {"programs", Health::note, "`cm` on your PATH is another program: " + first->string(),
         fmt::format("type {} wherever these messages say cm", find_program("claude-memory") == second_name
                                                                   ? "claude-memory"
                                                                   : shell_quote(second_name.native()))});
  }
  if (!find_program("git")) {
    diagnoses.push_back(
        {"programs", Health::note, "without git, cm cannot tell a checkout from an edit", "install git"});
  }
}

void check_agent(Diagnoses& diagnoses, const Places& places, const Settings& settings, const std::string& agent) {
  const setup::Installer installer(places, settings);
  const agents::Agent& known = *agents::find_agent(agent);
  const bool by_plugin = setup::uses_plugin(places, known);
  std::vector<setup::Step> steps = installer.plan_install({.agents = {agent}});
  std::erase_if(steps, [](const setup::Step& step) { return !step.changes(); });
  if (!steps.empty() && !by_plugin && !has_part_of(installer, agent)) {
    return diagnoses.push_back(
        {agent, Health::note, known.title + " is here, and cm is not wired into it", install_again});
  }
  for (const setup::Step& step : steps) {
    diagnoses.push_back(
        {agent, Health::problem,
         fmt::format("{} in {}: {}", step.part.what, step.part.file.string(),
                     by_plugin ? "the plugin brings the same" : "missing, or not as this cm would write"),
         install_again});
  }
  if (by_plugin && !find_program("cm-hook")) {
    diagnoses.push_back({agent, Health::problem, "the plugin calls cm-hook, which is not on the PATH",
                         "add to the PATH: " + our_program("cm-hook").parent_path().string()});
  } else if (steps.empty()) {
    diagnoses.push_back(
        activity_of(places, known, by_plugin ? "wired by the plugin" : "hooks and MCP server are wired"));
  }
}

void check_schedule(Diagnoses& diagnoses, const Places& places, const Settings& settings) {
  const setup::Installer installer(places, settings);
  const std::string scheduler = installer.installed_scheduler();
  const auto report = [&](Health health, std::string detail, std::string fix) {
    diagnoses.push_back({"schedule", health, std::move(detail), std::move(fix)});
  };
  if (scheduler.empty())
    return report(Health::note, "nothing runs the dispatcher each night", "cm install --scheduler auto");
  if (!installer.schedule().is_running(scheduler)) {
    return report(Health::problem, scheduler + " does not have the nightly run", install_again);
  }
  for (const setup::Step& step : installer.plan_install({.scheduler = scheduler})) {
    if (!step.changes()) continue;
    // It holds a PATH, which may differ from this shell's for no bad reason.
    return report(step.before ? Health::note : Health::problem,
                  step.part.file.string() + (step.before ? " is not as this cm would write it" : " is missing"),
                  install_again);
  }
  // The log is as old as the last attempt, so one that is newer than the last dream is of a run that failed.
  const Path log = installer.schedule().log_file();
  const auto attempted = hook::age_of(log);
  if (attempted && now() - *attempted > night::last_dream_time(places) + one_hour) {
    return report(Health::problem, "the last nightly run did not finish a dream", "read " + log.string());
  }
  if (attempted > 3 * one_day) {
    return report(Health::note, "the nightly run has not started since " + format_date(now() - attempted.value_or(0)),
                  fmt::format("unless the machine was off, see whether {} itself is running", scheduler));
  }
  report(Health::ok,
         fmt::format("{}, at {}:00; last run: {}", scheduler, settings.integer("install.hour"),
                     attempted ? format_time(now() - *attempted) : "none yet"),
         "");
}

}  // namespace cm::maintain
