#include "tools/cli/steps.h"

#include <iostream>

#include "base/diff.h"
#include "base/error.h"
#include "base/process.h"
#include "tools/cli/output.h"

namespace cm::cli {

void show_change(const Arguments& arguments, std::string_view action, const std::string& what, const Path& file,
                 const std::string& diff) {
  if (arguments.json()) {
    return print_json(Json::object({{"action", action}, {"what", what}, {"file", file.native()}, {"diff", diff}}));
  }
  say("  {:<7}{:<34} {}", action, what, short_path(file));
  if (arguments.has("--dry-run")) print_diff(diff);
}

bool show_steps(const Arguments& arguments, const std::vector<setup::Step>& steps) {
  bool any = false;
  for (const setup::Step& step : steps) {
    if (!step.changes()) continue;
    show_change(arguments, step.removes ? "remove" : "add", step.part.what, step.part.file,
                unified_diff(step.part.file.native(), step.before, step.after));
    any = true;
  }
  return any;
}

const agents::Agent* agent_to_offer(const Settings& settings, const Strings& names) {
  if (settings.is_set("model.backend")) return nullptr;
  for (const std::string& name : agents::model_names()) {
    if (contains(names, name) && find_program(name)) return agents::find_agent(name);
  }
  return nullptr;
}

std::string model_offer(const agents::Agent& agent, const Settings& settings) {
  return fmt::format(
      "Alone, cm publishes only your outright orders. Your own {0} can read the history, and finds most of what you\n"
      "keep having to say.\n"
      "  Sends: what you typed, the ends of the replies and your instruction files, with secrets redacted, through\n"
      "         `{1}` to its provider. Only from projects in which you have run `cm dream`.\n"
      "  Costs: about a call a night, and at most {2} tokens a day, from your subscription or API account.",
      agent.title, agent.name, settings.integer("model.daily_tokens"));
}

bool agrees(const std::string& question) {
  std::fflush(stdout);
  fmt::print(stderr, "{} [y/N] ", question);
  std::string answer;
  if (!std::getline(std::cin, answer)) fail("no answer came, so nothing is changed; a script passes --yes");
  return contains(Strings{"y", "yes"}, ascii_lower(trim(answer)));
}

}  // namespace cm::cli
