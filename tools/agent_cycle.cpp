#include "agents/agent.h"
#include "index/privacy.h"
#include "index/purge.h"
#include "index/runs.h"
#include "stages/model/agent.h"
#include "stages/model/model.h"
#include "stages/night/agent_work.h"
#include "stages/night/night.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

// Gives up the writer's lock before the agent's own commands need it.
std::optional<index::Location> find_work(const Arguments& arguments, bool is_dream) {
  index::Store store(index::Access::write);
  const index::Run run(store.db(), "agent-cycle");
  const std::optional<index::Location> selection = arguments.selection(store);
  if (is_dream) {
    auto location = night::prepare_agent_work(store, selection);
    if (location) reading::note_agent_at_work(store.db(), location->project.id);
    return location;
  }
  if (!selection) fail("this prompt works on one project: leave out --all");
  index::purge_excluded(store);
  return index::is_excluded(store, *selection) ? std::nullopt : selection;
}

Exit stop(const Arguments& arguments, const std::string& why) {
  if (arguments.json()) {
    print_json(Json::object({{"ran", false}, {"reason", why}}));
  } else {
    say("The agent was not started: {}.", why);
  }
  return Exit::refused;
}

Exit start_agent(const Arguments& arguments, const std::string& prompt, const index::Location& location,
                 std::int64_t limit) {
  index::Store store(index::Access::append);
  try {
    const model::Reply reply = model::run_agent(store, arguments.text("--agent"), prompt, location.checkout, limit);
    const std::string said = model::safe_message(reply.text);
    if (arguments.json()) {
      print_json(Json::object({{"ran", true},
                               {"project", location.project.root.native()},
                               {"tokens", reply.spent.tokens()},
                               {"said", said}}));
    } else {
      say("The agent ran on {} for {}{}", location.checkout.string(), count_of(reply.spent.tokens(), "token"),
          said.empty() ? "." : ": " + said);
    }
    return Exit::done;
  } catch (const model::ModelFailure& failure) {
    if (failure.trouble == model::Trouble::capped) return stop(arguments, failure.what());
    fail("the agent failed: {}", model::safe_message(failure.what()));
  }
}

Exit agent_cycle_main(const Arguments& arguments) {
  if (!arguments.has("--agent")) fail("say which agent: --agent {} or 'COMMAND'", join(agents::model_names(), ", "));
  const std::string prompt = arguments.text("--prompt", "dream");
  const std::int64_t limit = arguments.count("--limit", model::usual_limit(prompt));
  const bool is_dream = prompt == "dream";
  const std::optional<index::Location> location = find_work(arguments, is_dream);
  const char* no_work = arguments.has("--all") ? "no enrolled project needs it (`cm dream` in a project enrols it)"
                                               : "no source needs it";
  const Exit exit = location ? start_agent(arguments, prompt, *location, limit) : stop(arguments, no_work);
  if (is_dream) {
    index::Store store(index::Access::write);
    night::finish_dream(store);
  }
  return exit;
}

const Registration agent_cycle_command([] {
  return Command{
      "agent-cycle",
      Group::stages,
      "Start an agent once on a prompt, within the daily cap; the dispatcher repeats this",
      "cm agent-cycle --agent claude",
      {{"--agent", join(agents::model_names(), ", ") + ", or a shell command that reads the prompt", "AGENT"},
       {"--prompt", "The prompt's name (default: dream)", "NAME"},
       {"--limit", "How many sources it is asked to read", "N"}},
      agent_cycle_main};
});

}  // namespace
}  // namespace cm::cli
