// What a person keeps asking for, and making a skill of it.
#include "stages/mine/routines.h"

#include "base/error.h"
#include "base/unicode.h"
#include "index/runs.h"
#include "stages/gate/standing.h"
#include "stages/mine/routine_skill.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"
#include "tools/cli/steps.h"

namespace cm::cli {
namespace {

// By its name, its id or the start of that. One that was saved for one agent may be wanted for another.
index::Routine routine_named(index::Store& store, const index::Location& location, const std::string& name) {
  std::vector<index::Routine> found = mine::routines_of(store, location.project.id, mine::Closed::included);
  std::erase_if(found,
                [&](const index::Routine& routine) { return routine.name != name && !routine.id.starts_with(name); });
  if (found.empty() || name.empty()) fail("there is no routine \"{}\"; `cm routines` lists them", name);
  if (found.size() > 1) fail("\"{}\" names several routines; give a whole id", name);
  return found.front();
}

void print_routine(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
                   const index::Routine& routine) {
  const index::Evidence& last = routine.evidence.back();
  say("{}  {}, in {}", routine.id, routine.name, count_of(gate::conversations_in(routine.evidence), "conversation"));
  say("  {}", shorten(one_line(routine.text), 200));
  say("  last on {}: \"{}\"", format_date(last.time), shorten(one_line(last.quote), 100));
  const gate::Judgement judgement = mine::skill_for(store, vocabulary, location, routine).judgement;
  if (!judgement.allows()) say("  you have {} for this", short_path(judgement.matches.front().file));
  say("");
}

Exit list_routines(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const index::Vocabulary vocabulary(store.db());
  const auto selection = arguments.selection(store);
  bool any = false;
  for (const auto& location : selection ? std::vector{*selection} : index::working_locations(store.db())) {
    const std::vector<index::Routine> routines = mine::routines_of(store, location.project.id);
    if (arguments.has("--all") && !arguments.json() && !routines.empty()) say("{}\n", location.checkout.string());
    for (const auto& routine : routines) {
      arguments.json() ? print_json(mine::routine_json(routine).set("project", location.project.root.native()))
                       : print_routine(store, vocabulary, location, routine);
      any = true;
    }
  }
  if (arguments.json()) return Exit::done;
  say("{}",
      any ? "`cm routines save ID` shows one as a skill, and asks before it writes. `cm routines dismiss ID` hides it."
          : "No routines. One is a request that `cm dream` has read in three conversations or more.");
  return Exit::done;
}

Exit dismiss_routines(const Arguments& arguments, const Strings& names) {
  index::Store store(index::Access::write);
  review::require_person(store);
  const index::Location location = arguments.location(store);
  std::vector<index::Routine> routines;
  for (const auto& name : names) routines.push_back(routine_named(store, location, name));
  const index::Run run(store.db(), "routines dismiss");
  for (const auto& routine : routines) {
    index::close_routine(store.db(), routine);
    arguments.json() ? print_json(mine::routine_json(routine))
                     : say("Dismissed {}. `cm undo` brings it back.", routine.name);
  }
  return Exit::done;
}

Json skill_json(const index::Routine& routine, const mine::RoutineSkill& skill, bool written) {
  return to_json(skill.judgement)
      .set("id", routine.id)
      .set("name", skill.name)
      .set("agent", skill.agent->name)
      .set("file", skill.file.native())
      .set("content", skill.content)
      .set("written", written);
}

Exit save_routine(const Arguments& arguments, const std::string& which, const std::string& name) {
  const agents::Agent* const agent =
      arguments.has("--agent") ? agents::find_agent(arguments.one_of("--agent", agents::agent_names())) : nullptr;
  const auto plan = [&](index::Store& store) {
    const index::Location location = arguments.location(store);
    const index::Routine routine = routine_named(store, location, which);
    return std::pair(routine, mine::skill_for(store, index::Vocabulary(store.db()), location, routine, agent, name));
  };
  // A person who is thinking holds up no dream.
  const auto [routine, shown] = [&] {
    index::Store store(index::Access::read);
    if (!arguments.has("--dry-run")) review::require_person(store);
    return plan(store);
  }();
  if (!shown.judgement.allows()) {
    const gate::Match& match = shown.judgement.matches.front();
    arguments.json() ? print_json(skill_json(routine, shown, false))
                     : say("Nothing is written: {} has {}.", short_path(match.file), match.why);
    return Exit::refused;
  }
  if (!arguments.json()) say("{}, for {}:\n\n{}", short_path(shown.file), shown.agent->title, shown.content);
  if (arguments.has("--dry-run") || (!arguments.has("--yes") && !agrees("Write this skill?"))) {
    arguments.json() ? print_json(skill_json(routine, shown, false)) : say("Nothing is written.");
    return Exit::done;
  }

  index::Store store(index::Access::write);
  const auto [latest, skill] = plan(store);
  if (skill.content != shown.content) fail("the routine changed meanwhile, so nothing is written; run this again");
  const index::Run run(store.db(), "routines save");
  mine::save_skill(store, arguments.location(store), latest, skill);
  const std::string& sign = skill.agent->skill_sign;
  arguments.json() ? print_json(skill_json(latest, skill, true))
                   : say("Written. {} The file is yours to edit, and `cm undo` takes it back.",
                         sign.empty() ? "Ask for it in words." : fmt::format("Type {}{} to use it.", sign, skill.name));
  return Exit::done;
}

Exit routines_main(const Arguments& arguments) {
  const Strings words = arguments.list("WORDS");
  if (words.empty() || words == Strings{"list"}) return list_routines(arguments);
  if (words[0] == "dismiss" && words.size() > 1) return dismiss_routines(arguments, {words.begin() + 1, words.end()});
  if (words[0] != "save" || words.size() < 2 || words.size() > 3) fail("expected list, save ID [NAME] or dismiss ID…");
  return save_routine(arguments, words[1], words.size() > 2 ? words[2] : "");
}

const Registration routines_command([] {
  return Command{"routines",
                 Group::everyday,
                 "List what you keep asking for, and turn it into a skill",
                 "cm routines\ncm routines save 3f9a1c ship --dry-run\ncm routines dismiss 3f9a1c",
                 {{"[WORDS...]", "list (the default), save ID [NAME], or dismiss ID…"},
                  {"--agent", "The agent to save it for (default: the one that you asked most)", "NAME"},
                  {"--dry-run", "Show the skill, and write nothing"},
                  {"--yes", "Write it without asking"}},
                 routines_main};
});

}  // namespace
}  // namespace cm::cli
