#include "stages/review/decisions.h"

#include <algorithm>

#include "base/error.h"
#include "base/unicode.h"
#include "index/ideas.h"
#include "index/memories.h"
#include "stages/consolidate/global_proposals.h"
#include "stages/gate/label.h"
#include "stages/review/by_hand.h"
#include "text/publishable.h"

namespace cm::review {
namespace {

void reword(index::Database& db, const index::Vocabulary& vocabulary, index::Memory& memory, std::string_view wording) {
  require_one_line(wording);
  memory.value = text::publishable_value(wording);
  if (memory.value.empty()) fail("the new wording is empty or private");
  memory.key = text::publishable_key(gate::label_statement(vocabulary, memory.value).key);
  memory.verbatim = memory.heading = "";
  index::save_wording(db, memory);
  index::add_sighting(db, memory.id,
                      {.source = index::from_command_line,
                       .quote = memory.value,
                       .time = now(),
                       .grade = index::Grade::given,
                       .confidence = 1});
}

// The published line that its row said it would replace.
std::optional<index::Memory> rival_shown(const ReviewItem& item) {
  const index::Reason reason = item.memory.standing.reason;
  const bool clashes = reason == index::Reason::contradicts || reason == index::Reason::replaced;
  return clashes && item.other && item.other->is_active() ? item.other : std::nullopt;
}

}  // namespace

index::Memory accept(index::Store& store, const ReviewItem& item, std::string_view wording, Rival rival) {
  require_person(store);
  index::Database& db = store.db();
  index::Memory memory = item.memory;
  if (item.question == Question::topic) fail("{0} is a topic: `cm draft-outline {0}` drafts it", memory.id);
  index::Transaction transaction(db);
  const index::Vocabulary vocabulary(db);
  if (!wording.empty()) reword(db, vocabulary, memory, wording);
  gate::Gate gate(store, vocabulary, index::working_location(db, memory.project));
  std::optional<index::Memory> shown = rival_shown(item);
  Strings clashing;
  for (const auto& match : gate.ties_of(memory.value, memory.id)) {
    const auto other = match.tie >= gate::Tie::differs ? index::find_memory(db, match.id) : std::nullopt;
    if (other && other->is_active() && other->paths == memory.paths) clashing.push_back(match.id);
  }
  if (shown && std::erase(clashing, shown->id) == 0 && !wording.empty()) shown.reset();
  const bool waits = !wording.empty() && !clashing.empty() && rival == Rival::replace;
  std::vector<index::Decision> decisions{{memory.id, waits             ? index::Deed::reword
                                                     : wording.empty() ? index::Deed::accept
                                                                       : index::Deed::edit}};
  if (shown && !waits && rival == Rival::replace) {
    if (shown->project == memory.project && !shown->standing.pinned) {
      decisions.push_back({shown->id, index::Deed::replace, 0, memory.id});
    } else {
      warn(fmt::format("{} contradicts \"{}\", which is yours to change", memory.id, shown->value));
    }
  }
  gate::decide(store, memory.project, std::move(decisions));
  memory = index::find_memory(db, memory.id).value_or(memory);
  const gate::Judgement judgement = gate.check_instructions(memory.value);
  if (const gate::Match* line = gate::instruction_match(judgement, index::Verdict::conflict)) {
    warn(fmt::format("{} {}, which is yours to change: {}", memory.id, gate::objection_of(*line), line->text));
  }
  if (item.question == Question::global && !waits) promote(store, memory, index::Scope::global);
  transaction.commit();
  return memory;
}

index::Memory reject(index::Store& store, const ReviewItem& item) {
  index::Memory memory = item.memory;
  if (item.question == Question::topic) {
    index::save_idea(store.db(), {memory.id, memory.project, memory.key, memory.value, index::Status::forgotten});
  } else if (item.question == Question::global) {
    consolidate::decline_global_proposal(store.db(), memory.id);
  } else if (item.question == Question::blocked) {
    decide_on(store, memory, index::Deed::dismiss);
  } else if (memory.status() != index::Status::forgotten) {
    std::vector<index::Decision> decisions{{memory.id, index::Deed::reject}};
    for (const auto& id : item.alike) decisions.push_back({id, index::Deed::reject});
    gate::decide(store, memory.project, std::move(decisions));
    memory = index::find_memory(store.db(), memory.id).value_or(memory);
  }
  return memory;
}

Receipt receipt_for(index::Store& store, std::optional<index::RowId> project, std::string_view name) {
  index::Database& db = store.db();
  if (const std::vector<index::Memory> found = memories_named(db, project, name); !found.empty()) {
    return {item_for(db, found.front()), events_of_memory(db, found.front().id), {found.begin() + 1, found.end()}};
  }
  for (auto& item : review_queue(store, project)) {
    if (!name.empty() && (item.memory.id == name || contains(fold(item.memory.value), fold(name))))
      return {std::move(item)};
  }
  fail("no memory matches \"{}\"; `cm list --status all` shows them with their ids", name);
}

Json to_json(index::Database& db, const Receipt& receipt) {
  const auto event_json = [](const MemoryEvent& event) { return to_json(event); };
  return to_json(db, receipt.item).erase("kind").set("history", Json::array_of(receipt.history, event_json));
}

}  // namespace cm::review
