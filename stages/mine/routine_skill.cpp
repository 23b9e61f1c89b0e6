#include "stages/mine/routine_skill.h"

#include <algorithm>

#include "base/error.h"
#include "base/unicode.h"
#include "stages/gate/skills.h"
#include "stages/mine/drafts.h"
#include "stages/mine/steps.h"
#include "text/article.h"
#include "text/prose.h"
#include "text/redact.h"

namespace cm::mine {
namespace {

constexpr size_t longest_skill_name = 64;

const agents::Agent& agent_most_asked(const index::Routine& routine) {
  const auto agents = agents::all_agents();
  return *std::ranges::max_element(agents, {}, [&](const agents::Agent& agent) {
    return std::ranges::count_if(routine.evidence, [&](const index::Evidence& piece) {
      return agent.skill_folders != nullptr && piece.source.starts_with(agent.name + ":");
    });
  });
}

std::string skill_body(const std::string& request, const Strings& steps) {
  std::string commands;
  int number = 0;
  for (const auto& step : steps) commands += fmt::format("{}. `{}`\n", ++number, step);
  std::string body = request + "\n";
  if (!steps.empty())
    body += "\nThese commands have worked for this before, in this order. Run those that apply.\n\n" + commands;
  if (contains(body, "<") && contains(body, ">"))
    body += "\nA word in angle brackets differs each time. Take it from the request or the work at hand, or ask.\n";
  return body;
}

}  // namespace

RoutineSkill skill_for(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
                       const index::Routine& routine, const agents::Agent* agent, const std::string& name) {
  RoutineSkill skill{.agent = agent != nullptr ? agent : &agent_most_asked(routine), .name = name};
  if (skill.agent->skill_folders == nullptr) fail("cm cannot write a skill for {}", skill.agent->title);
  if (name.empty()) skill.name = text::slug_of(shorten(routine.name, longest_skill_name));
  if (skill.name.empty()) skill.name = "routine-" + routine.id;
  if (!name.empty() && (name != text::slug_of(name) || name.size() > longest_skill_name))
    fail("\"{}\" cannot name a skill: use up to {} lower-case letters, digits and hyphens", name, longest_skill_name);

  const std::string request = one_line(text::redact(routine.text));
  const auto sentences = text::sentences_of(request);
  const Strings steps = steps_of(store.db(), routine);
  skill.file = agents::new_skill_file(*skill.agent, store.places, location.checkout, skill.name);
  skill.content = agents::skill_file_text(
      {.name = skill.name,
       .description = fmt::format("{} Use when the user asks for this.", sentences.empty() ? "" : sentences.front()),
       .body = skill_body(request, steps)});

  Strings telling;
  for (const auto& step : steps) {
    if (!is_daily_work(step)) telling.push_back(shape_of(step));
  }
  skill.judgement = gate::check_skill(vocabulary, agents::skills_of(*skill.agent, store.places, location.checkout),
                                      skill.name, request, telling);
  return skill;
}

void save_skill(index::Store& store, const index::Location& location, const index::Routine& routine,
                const RoutineSkill& skill) {
  if (!skill.judgement.allows()) fail("{} already covers it", skill.judgement.matches.front().file.string());
  if (!is_within(real_path(skill.file), real_path(location.checkout)))
    fail("{} leads out of the project", skill.file.string());
  index::Transaction transaction(store.db());
  index::close_routine(store.db(), routine);
  create_file(store, skill.file, skill.content);
  transaction.commit();
}

}  // namespace cm::mine
