// The inbox, runs, routines and receipts, and the decisions that `cm review`, `routines` and `undo` make.
#include <algorithm>

#include "base/lists.h"
#include "index/memories.h"
#include "stages/mine/routine_skill.h"
#include "stages/mine/routines.h"
#include "stages/publish/target.h"
#include "stages/review/by_hand.h"
#include "stages/review/decisions.h"
#include "stages/review/history.h"
#include "stages/review/undo.h"
#include "tools/serve/api.h"
#include "tools/serve/turns.h"

namespace cm::serve {
namespace {

constexpr size_t conversations_shown = 10;

// With what the page must send back, and what it must say before a decision.
Json row_json(index::Database& db, const review::ReviewItem& item) {
  const auto wording = [&](const std::string& id) {
    return Json(index::find_memory(db, id).value_or(index::Memory()).value);
  };
  return to_json(db, item)
      .set("seen", review::version_of(item))
      .set("replaces", review::replaced_by_accepting(item).has_value())
      .set("alike", Json::array_of(item.alike, wording));
}

// What only went to the inbox or was blocked may be hundreds, and is counted.
Json run_json(index::Database& db, const index::RunRecord& run) {
  std::vector<review::MemoryEvent> events = review::events_of_run(db, run);
  const size_t unpublished = std::erase_if(events, std::mem_fn(&review::MemoryEvent::is_of_the_pool));
  return review::to_json(db, run).set("changes", Json::array_of(events)).set("unpublished", unpublished);
}

Json overview(const ApiCall& call) {
  index::Database& db = call.store.db();
  const index::RowId project = call.location.project.id;
  Json inbox = Json::array();
  Json blocked = Json::array();
  for (const auto& item : review::review_queue(call.store, project)) {
    if (!item.needs_no_row) inbox.push(row_json(db, item));
    if (item.question == review::Question::blocked) blocked.push(row_json(db, item));
  }
  Json memories = Json::array();
  for (const auto& memory : index::list_memories(db)) {
    if (memory.status() == index::Status::pending || memory.status() == index::Status::blocked) continue;
    if (memory.project == project || memory.scope == index::Scope::global)
      memories.push(row_json(db, review::item_for(db, memory)));
  }
  const auto most_runs = static_cast<size_t>(call.body["runs"].integer());
  std::vector<index::RunRecord> runs = review::runs_of(db, call.location, most_runs + 1);
  const bool has_older_runs = runs.size() > most_runs;
  if (has_older_runs) runs.pop_back();
  const std::vector<index::RunRecord> dreams = review::last_dreams(db, call.location);
  std::erase_if(runs, [&](const auto& run) { return std::ranges::count(dreams, run.id, &index::RunRecord::id) > 0; });
  const auto as_json = [&](const index::RunRecord& run) { return run_json(db, run); };
  Strings unwritten;
  for (const auto& [place, error] : publish::publishing_errors(db)) {
    if (place == call.location.checkout || place == publish::global_file(call.store.places)) unwritten.push_back(error);
  }
  return Json::object({{"enrolled", index::is_enrolled(db, project)},
                       {"unwritten", unwritten},
                       {"inbox", inbox},
                       {"inbox_size", review::inbox_size},
                       {"blocked", blocked},
                       {"memories", memories},
                       {"dreams", Json::array_of(dreams, as_json)},
                       {"runs", Json::array_of(runs, as_json)},
                       {"has_older_runs", has_older_runs}});
}

Json conversations_around(index::Database& db, const std::vector<index::Evidence>& evidence) {
  const auto around = [&](const index::Evidence& piece) {
    return turns_around(db, piece.source, [&](const index::Turn& turn) {
      return piece.turn != 0 ? turn.id == piece.turn : turn.line == piece.line;
    });
  };
  return Json::array_of(first_few(evidence, conversations_shown), around);
}

Json receipt(const ApiCall& call) {
  index::Database& db = call.store.db();
  const review::ReviewItem item =
      review::with_other_wordings(call.store, review::find_review_item(call.store, call.text("id")));
  const review::Receipt found{item, review::events_of_memory(db, item.memory.id)};
  return Json::object({{"memory", row_json(db, item)},
                       {"conversations", conversations_around(db, item.evidence)},
                       {"history", to_json(db, found)["history"]}});
}

// Why the files may not show a decision that the store has taken.
Json problems_of(const std::vector<publish::Publication>& publications) {
  Strings problems;
  for (const auto& publication : publications) {
    if (!publication.problem().empty()) problems.push_back(publication.problem());
  }
  return Json::object({{"problems", problems}});
}

Json decide(const ApiCall& call) {
  const auto choice = from_name<review::Choice>(call.text("decision"));
  const auto scope = from_name<index::Scope>(call.body["scope"].text());
  if (!choice || (choice == review::Choice::promote && !scope))
    fail("expected one of {}; promote needs a scope", join(all_names<review::Choice>(), ", "));
  index::Database& db = call.store.db();
  const index::Run run(db, fmt::format("review {}", name_of(*choice)));
  publish::absorb_all_edits(call.store, call.location);
  const review::Outcome outcome =
      review::decide(call.store, call.location,
                     {*choice, call.text("id"), call.body["seen"].text(), call.body["wording"].text(),
                      scope.value_or(index::Scope::global), call.body["agreed"].texts()});
  const auto effect_json = [](const review::SideEffect& effect) {
    return Json::object({{"id", effect.memory.id}, {"value", effect.memory.value}, {"what", effect.in_words()}});
  };
  if (!outcome.is_made) return Json::object({{"side_effects", Json::array_of(outcome.side_effects, effect_json)}});
  Json reply = problems_of(publish::publish(call.store, outcome.reach));
  return reply.set("run", run.id()).set("status", name_of(outcome.is.status()));
}

Json undo_run(const ApiCall& call) {
  return problems_of(review::undo(call.store, call.body["run"].integer()).publications);
}

Json list_routines(const ApiCall& call) {
  index::Database& db = call.store.db();
  const index::Vocabulary vocabulary(db);
  return Json::array_of(mine::routines_of(call.store, call.location.project.id), [&](const index::Routine& routine) {
    const mine::RoutineSkill skill = mine::skill_for(call.store, vocabulary, call.location, routine);
    const Json covered_by = skill.judgement.allows() ? Json() : Json(skill.judgement.matches.front().file.native());
    return mine::routine_json(routine)
        .set("turns", conversations_around(db, routine.evidence))
        .set("skill", Json::object({{"agent", skill.agent->title},
                                    {"file", skill.file.native()},
                                    {"content", skill.content},
                                    {"covered_by", covered_by}}));
  });
}

// Saves it if the request has the skill's `content` as it was shown, and else dismisses it.
Json decide_routine(const ApiCall& call) {
  index::Database& db = call.store.db();
  review::require_person(call.store);
  const std::vector<index::Routine> routines = mine::routines_of(call.store, call.location.project.id);
  const auto routine = std::ranges::find(routines, call.text("id"), &index::Routine::id);
  if (routine == routines.end()) fail("already decided: that routine was saved or dismissed");
  const bool saves = call.body["content"].is_text();
  const index::Run run(db, saves ? "routines save" : "routines dismiss");
  if (saves) {
    const mine::RoutineSkill skill = mine::skill_for(call.store, index::Vocabulary(db), call.location, *routine);
    if (skill.content != call.text("content")) fail("the routine changed since it was shown, so nothing is written");
    mine::save_skill(call.store, call.location, *routine, skill);
  } else {
    index::close_routine(db, *routine);
  }
  return problems_of({}).set("run", run.id());
}

}  // namespace

Endpoints review_endpoints() {
  return {{"review", {index::Access::read, overview}},         {"receipt", {index::Access::read, receipt}},
          {"decide", {index::Access::write, decide}},          {"routines", {index::Access::read, list_routines}},
          {"routine", {index::Access::write, decide_routine}}, {"undo", {index::Access::write, undo_run}}};
}

}  // namespace cm::serve
