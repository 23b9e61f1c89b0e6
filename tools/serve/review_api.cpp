// Runs, the pool and receipts, and the decisions that `cm review`, `forget`, `promote` and `undo` make.
#include <algorithm>

#include "base/unicode.h"
#include "index/memories.h"
#include "index/sources.h"
#include "stages/review/by_hand.h"
#include "stages/review/history.h"
#include "stages/review/queue.h"
#include "stages/review/undo.h"
#include "tools/serve/api.h"

namespace cm {
namespace {

constexpr size_t runs_shown = 12;
constexpr size_t conversations_shown = 10;
constexpr std::ptrdiff_t turns_around = 3;
constexpr size_t longest_turn = 1200;

Json overview(const ApiCall& call) {
  Database& db = call.store.db();
  const RowId project = call.location.project.id;
  Json memories = Json::array();
  for (const auto& memory : list_memories(db)) {
    if (memory.status == Status::pending || (memory.project != project && memory.scope != Scope::global)) continue;
    memories.push(to_json(db, ReviewItem{.memory = memory, .evidence = evidence_of(db, memory.id)}).erase("kind"));
  }
  const auto as_json = [&](const auto& record) { return to_json(db, record); };
  return Json::object({{"enrolled", is_enrolled(db, project)},
                       {"queue", Json::array_of(review_queue(call.store, project), as_json)},
                       {"memories", memories},
                       {"runs", Json::array_of(runs_of(db, call.location, runs_shown), as_json)}});
}

// The quoted turn whole, between the turns before and after it. Empty for what was not said in a conversation.
Json conversation_around(Database& db, const Evidence& evidence) {
  std::vector<Turn> turns = turns_of(db, evidence.source);
  const auto is_quoted = [&](const Turn& turn) {
    return evidence.turn != 0 ? turn.id == evidence.turn : turn.line == evidence.line;
  };
  std::erase_if(turns, [&](const Turn& turn) { return turn.kind == TurnKind::read && !is_quoted(turn); });
  const std::ptrdiff_t at = std::ranges::find_if(turns, is_quoted) - turns.begin();
  Json shown = Json::array();
  if (at == std::ssize(turns)) return shown;
  for (auto index = std::max<std::ptrdiff_t>(0, at - turns_around);
       index < std::min(std::ssize(turns), at + turns_around + 1); ++index) {
    const Turn& turn = turns[static_cast<size_t>(index)];
    shown.push(Json::object({{"kind", name_of(turn.kind)},
                             {"text", index == at ? turn.text : shorten(turn.text, longest_turn)},
                             {"quoted", index == at}}));
  }
  return shown;
}

Json receipt(const ApiCall& call) {
  Database& db = call.store.db();
  const ReviewItem item = find_review_item(call.store, call.text("id"));
  Json conversations = Json::array();
  for (size_t index = 0; index < item.evidence.size(); ++index)
    conversations.push(index < conversations_shown ? conversation_around(db, item.evidence[index]) : Json::array());
  const auto event_json = [](const MemoryEvent& event) { return to_json(event); };
  return Json::object({{"memory", to_json(db, item)},
                       {"conversations", conversations},
                       {"history", Json::array_of(events_of_memory(db, item.memory.id), event_json)}});
}

// Why the files may not show a decision that the store has taken.
Json problems_of(const std::vector<Publication>& publications) {
  Strings problems;
  for (const auto& publication : publications) {
    for (const auto& problem : {publication.error, publication.skipped}) {
      if (!problem.empty()) problems.push_back(problem);
    }
  }
  return Json::object({{"problems", problems}});
}

Memory carry_out(const ApiCall& call, const std::string& decision) {
  Store& store = call.store;
  ReviewItem item = find_review_item(store, call.text("id"));
  if (decision == "reject") return reject(store, item);
  if (decision == "forget") {
    Memory memory = resolve_memory(store.db(), std::nullopt, item.memory.id);
    forget(store, memory);
    return memory;
  }
  if (is_run_by_agent() && !store.settings.flag("memory.trust_agents"))
    throw HttpRefusal(403, "an agent started this server, so it cannot publish; run `cm serve` in your own terminal");
  if (decision == "accept") return accept(store, item);
  if (decision == "edit") {
    if (trim(call.text("wording")).empty()) fail("the new wording is empty");
    // Rewording does not answer a proposal to make it global.
    if (item.question == Question::global) item.question = Question::pending;
    return accept(store, item, call.text("wording"));
  }
  const auto scope = from_name<Scope>(call.body["scope"].text());
  if (decision != "promote" || !scope) fail("expected accept, edit, reject, forget, or promote with a scope");
  promote(store, item.memory, *scope);
  return item.memory;
}

Json decide(const ApiCall& call) {
  const std::string decision = call.text("decision");
  const Run logged(call.store.db(), "serve: " + decision);
  absorb_all_edits(call.store, call.location);
  const Memory memory = carry_out(call, decision);
  return problems_of(publish(call.store, reach_of(call.store, memory, call.location)));
}

Json undo_run(const ApiCall& call) {
  return problems_of(undo(call.store, call.body["run"].integer()).publications);
}

}  // namespace

Endpoints review_endpoints() {
  return {{"review", {Access::read, overview}},
          {"receipt", {Access::read, receipt}},
          {"decide", {Access::write, decide}},
          {"undo", {Access::write, undo_run}}};
}

}  // namespace cm
