// Runs, the pool and receipts, and the decisions that `cm review`, `forget`, `promote` and `undo` make.
#include <algorithm>

#include "base/unicode.h"
#include "index/memories.h"
#include "index/sources.h"
#include "stages/review/by_hand.h"
#include "stages/review/history.h"
#include "stages/review/decisions.h"
#include "stages/review/undo.h"
#include "tools/serve/api.h"

namespace cm::serve {
namespace {

constexpr size_t runs_shown = 12;
constexpr size_t conversations_shown = 10;
constexpr std::ptrdiff_t turns_around = 3;
constexpr size_t longest_turn = 1200;

Json overview(const ApiCall& call) {
  index::Database& db = call.store.db();
  const index::RowId project = call.location.project.id;
  Json memories = Json::array();
  for (const auto& memory : index::list_memories(db)) {
    if (memory.status() == index::Status::pending || memory.status() == index::Status::blocked || (memory.project != project && memory.scope != index::Scope::global))
      continue;
    memories.push(
        to_json(db, review::ReviewItem{.memory = memory, .evidence = index::evidence_of(db, memory.id)}).erase("kind"));
  }
  const auto as_json = [&](const auto& record) { return review::to_json(db, record); };
  return Json::object({{"enrolled", index::is_enrolled(db, project)},
                       {"queue", Json::array_of(review::review_queue(call.store, project), as_json)},
                       {"memories", memories},
                       {"runs", Json::array_of(review::runs_of(db, call.location, runs_shown), as_json)}});
}

// The quoted turn whole, between the turns before and after it. Empty for what was not said in a conversation.
Json conversation_around(index::Database& db, const index::Evidence& evidence) {
  std::vector<index::Turn> turns = index::turns_of(db, evidence.source);
  const auto is_quoted = [&](const index::Turn& turn) {
    return evidence.turn != 0 ? turn.id == evidence.turn : turn.line == evidence.line;
  };
  std::erase_if(turns, [&](const index::Turn& turn) { return turn.kind == index::TurnKind::read && !is_quoted(turn); });
  const std::ptrdiff_t at = std::ranges::find_if(turns, is_quoted) - turns.begin();
  Json shown = Json::array();
  if (at == std::ssize(turns)) return shown;
  for (auto index = std::max<std::ptrdiff_t>(0, at - turns_around);
       index < std::min(std::ssize(turns), at + turns_around + 1); ++index) {
    const index::Turn& turn = turns[static_cast<size_t>(index)];
    shown.push(Json::object({{"kind", name_of(turn.kind)},
                             {"text", index == at ? turn.text : shorten(turn.text, longest_turn)},
                             {"quoted", index == at}}));
  }
  return shown;
}

Json receipt(const ApiCall& call) {
  index::Database& db = call.store.db();
  const review::ReviewItem item = review::find_review_item(call.store, call.text("id"));
  Json conversations = Json::array();
  for (size_t index = 0; index < item.evidence.size(); ++index)
    conversations.push(index < conversations_shown ? conversation_around(db, item.evidence[index]) : Json::array());
  const auto event_json = [](const review::MemoryEvent& event) { return to_json(event); };
  return Json::object({{"memory", to_json(db, item)},
                       {"conversations", conversations},
                       {"history", Json::array_of(review::events_of_memory(db, item.memory.id), event_json)}});
}

// Why the files may not show a decision that the store has taken.
Json problems_of(const std::vector<publish::Publication>& publications) {
  Strings problems;
  for (const auto& publication : publications) {
    for (const auto& problem : {publication.error, publication.skipped}) {
      if (!problem.empty()) problems.push_back(problem);
    }
  }
  return Json::object({{"problems", problems}});
}

index::Memory carry_out(const ApiCall& call, const std::string& decision) {
  index::Store& store = call.store;
  review::ReviewItem item = review::find_review_item(store, call.text("id"));
  if (decision == "reject") return review::reject(store, item);
  if (decision == "forget") {
    index::Memory memory = review::resolve_memory(store.db(), std::nullopt, item.memory.id);
    review::forget(store, memory);
    return memory;
  }
  if (decision == "accept") return review::accept(store, item);
  if (decision == "edit") {
    if (trim(call.text("wording")).empty()) fail("the new wording is empty");
    // Rewording does not answer a proposal to make it global.
    if (item.question == review::Question::global) item.question = review::Question::pending;
    return review::accept(store, item, call.text("wording"));
  }
  const auto scope = from_name<index::Scope>(call.body["scope"].text());
  if (decision != "promote" || !scope) fail("expected accept, edit, reject, forget, or promote with a scope");
  review::require_person(store);
  review::promote(store, item.memory, *scope);
  return item.memory;
}

Json decide(const ApiCall& call) {
  const std::string decision = call.text("decision");
  const index::Run logged(call.store.db(), "serve: " + decision);
  publish::absorb_all_edits(call.store, call.location);
  const index::Memory memory = carry_out(call, decision);
  return problems_of(publish::publish(call.store, review::reach_of(call.store, memory, call.location)));
}

Json undo_run(const ApiCall& call) {
  return problems_of(review::undo(call.store, call.body["run"].integer()).publications);
}

}  // namespace

Endpoints review_endpoints() {
  return {{"review", {index::Access::read, overview}},
          {"receipt", {index::Access::read, receipt}},
          {"decide", {index::Access::write, decide}},
          {"undo", {index::Access::write, undo_run}}};
}

}  // namespace cm::serve
