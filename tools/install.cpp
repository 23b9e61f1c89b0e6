#include "base/error.h"
#include "base/programs.h"
#include "tools/cli/output.h"
#include "tools/cli/steps.h"
#include "tools/setup/agents.h"

namespace cm::cli {
namespace {

setup::Wishes wishes_of(const Arguments& arguments, index::Store& store, const setup::Installer& installer) {
  setup::Wishes wishes{.agents = arguments.has("--agent") ? Strings() : setup::found_agents(store.places)};
  for (const auto& agent : arguments.list("--agent")) {
    if (!contains(agents::wired_names(), agent))
      fail("--agent must be {}, not \"{}\"", join(agents::wired_names(), ", "), agent);
    add_once(wishes.agents, agent);
  }
  if (wishes.agents.empty())
    warn(fmt::format("found no agent; name one of {} with --agent", join(agents::wired_names(), ", ")));

  wishes.scheduler = arguments.has("--scheduler") ? "" : installer.installed_scheduler();
  if (wishes.scheduler.empty() || store.settings.is_set("install.scheduler")) {
    wishes.scheduler = installer.schedule().choose();
  }
  if (wishes.scheduler == "none" && store.settings.text("install.scheduler") == "auto") {
    warn(fmt::format("found no systemd, launchd or cron; have something run `{} --all` each night",
                     our_program("cm-dispatcher").string()));
  }
  if (arguments.has("--git-hook")) wishes.git_hook_in = arguments.location(store).checkout;
  if (arguments.has("--decisions")) wishes.decisions_in = arguments.location(store).checkout;
  return wishes;
}

// The answer is kept as model.backend, so the question comes once. --yes alone never agrees to it.
std::optional<std::string> ask_for_model(const Arguments& arguments, const Settings& settings, const Strings& wired) {
  const agents::Agent* agent =
      arguments.has("--yes") || arguments.has("--dry-run") ? nullptr : agent_to_offer(settings, wired);
  if (agent == nullptr) return std::nullopt;
  return agrees(model_offer(*agent, settings) + "\nLet it do the dreaming?") ? agent->name : "none";
}

// Of the flags and answers that later runs must remember, those that change a setting.
Variables new_settings(const Arguments& arguments, const Settings& saved, const Strings& wired) {
  Variables values;
  if (arguments.has("--scheduler")) values["install.scheduler"] = arguments.text("--scheduler");
  if (arguments.has("--model")) {
    Strings choices = agents::model_names();
    choices.emplace_back("none");
    values["model.backend"] = arguments.one_of("--model", choices);
  } else if (const auto answer = ask_for_model(arguments, saved, wired)) {
    values["model.backend"] = *answer;
  }
  // So that an order typed today is in the next conversation.
  if (!saved.is_set("hooks.dream_on_end") && !wired.empty()) values["hooks.dream_on_end"] = "true";
  std::erase_if(values,
                [&](const auto& pair) { return saved.is_set(pair.first) && saved.text(pair.first) == pair.second; });
  return values;
}

void say_what_next(const std::vector<setup::Step>& steps) {
  say("Installed. Run `cm dream` once in each project that cm may write to; `cm doctor` checks the set-up.");
  for (const setup::Step& step : steps) {
    if (!step.changes() || step.part.hooks.is_null()) continue;
    const agents::Agent& agent = *agents::find_agent(step.part.owner);
    if (!agent.hooks.trust_step.empty())
      say("{} runs hooks only once you trust them: {}.", agent.title, agent.hooks.trust_step);
  }
}

Exit install_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const Settings saved = store.settings;
  if (arguments.has("--scheduler")) {
    store.settings.override_with("install.scheduler",
                                 parse_setting(setting_spec("install.scheduler"), arguments.text("--scheduler")));
  }
  setup::Installer installer(store.places, store.settings);
  const setup::Wishes wishes = wishes_of(arguments, store, installer);
  installer.plan_install(wishes);  // a file that does not parse stops us before any question
  const Variables settings = new_settings(arguments, saved, wishes.agents);

  const bool changes = show_steps(arguments, installer.plan_install(wishes)) || !settings.empty();
  for (const auto& [key, value] : settings) {
    show_change(arguments, "set", fmt::format("{} = {}", key, value), store.places.config_file());
  }
  if (arguments.has("--dry-run") || (changes && !arguments.has("--yes") && !agrees("Make these changes?"))) {
    if (!arguments.json()) say("Nothing is changed.");
    return Exit::done;
  }

  // Planned again, since a running agent may have written its settings while we waited for the answer.
  const std::vector<setup::Step> steps = installer.plan_install(wishes);
  installer.apply(steps);
  for (const auto& [key, value] : settings)
    save_setting(store.places.config_file(), setting_spec(key), parse_setting(setting_spec(key), value));
  // Hooks answer only once there is a store.
  const index::Store made(index::Access::append);
  if (!arguments.json()) changes ? say_what_next(steps) : say("Already installed.");
  return Exit::done;
}

const Registration install_command([] {
  return Command{"install",
                 Group::set_up,
                 "Wire cm into your agents and schedule the nightly run",
                 "cm install\ncm install --yes --agent claude --model claude --git-hook",
                 {{"--yes", "Ask nothing. This alone does not turn a model on"},
                  {"--dry-run", "Show the diff of each file and change nothing"},
                  {"--agent", "These agents, such as codex, instead of all that are found", "NAME..."},
                  {"--model", "Who does the dreaming: " + join(agents::model_names(), ", ") + " or none", "NAME"},
                  {"--scheduler", "auto, systemd, launchd, cron or none", "NAME"},
                  {"--git-hook", "Also add a post-commit hook to this repository"},
                  {"--decisions", "Also ask Claude Code to keep .claude/decisions.log in this project"}},
                 install_main};
});

}  // namespace
}  // namespace cm::cli
