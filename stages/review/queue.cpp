#include "stages/review/queue.h"

#include <algorithm>

#include "base/error.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "stages/consolidate/global_proposals.h"
#include "stages/review/by_hand.h"
#include "text/publishable.h"

namespace cm::review {
namespace {

index::Location location_of(index::Database& db, index::RowId project) {
  return index::working_location(db, index::find_project(db, project).value_or(index::Project()));
}

ReviewItem item_for(const index::Blocked& blocked) {
  const index::Candidate& candidate = blocked.candidate;
  const std::vector<Json> matches = blocked.matches.items();
  const Json closest = matches.empty() ? Json() : matches.front();
  const std::string place = closest["kind"].text() == "instruction"
                                ? fmt::format("{}:{}", closest["file"].text(), closest["line"].integer())
                                : "memory " + closest["id"].text();
  return {Question::blocked,
          {.id = blocked.id,
           .project = blocked.project,
           .scope = candidate.scope,
           .category = candidate.category,
           .key = candidate.key,
           .value = candidate.value,
           .confidence = candidate.confidence,
           .reason = fmt::format("repeats {}: {}", place, closest["text"].text()),
           .paths = candidate.paths},
          {candidate.evidence},
          blocked.matches};
}

ReviewItem item_for(index::Store& store, const index::Idea& idea) {
  const index::Grounds grounds = index::grounds_of(store.db(), idea.id).value_or(index::Grounds());
  ReviewItem item{Question::topic,
                  {.id = idea.id,
                   .project = idea.project,
                   .category = index::Category::commands,
                   .key = idea.title,
                   .value = idea.angle,
                   .confidence = 1},
                  grounds.evidence};
  if (grounds.steps.empty()) return item;
  item.question = Question::skill;
  item.draft = mine::skill_draft(store, location_of(store.db(), idea.project), idea);
  item.memory.reason = fmt::format("run in {}; drafted as {}", count_of(std::ssize(grounds.evidence), "conversation"),
                                   item.draft.string());
  return item;
}

int urgency(const ReviewItem& item) {
  if (item.question == Question::blocked) return 0;
  if (item.question == Question::global || item.question == Question::skill) return 2;
  return item.memory.reason.starts_with("contradicts") ? 3 : 1;
}

}  // namespace

Json to_json(index::Database& db, const ReviewItem& item) {
  Json json =
      to_json(item.memory, index::find_project(db, item.memory.project).value_or(index::Project()), item.evidence);
  if (item.question == Question::blocked) json.set("status", "blocked");
  if (item.question == Question::skill) json.set("file", item.draft.native());
  return json.set("kind", name_of(item.question)).set("conflicts", item.matches);
}

std::vector<ReviewItem> review_queue(index::Store& store, std::optional<index::RowId> project) {
  index::Database& db = store.db();
  std::vector<ReviewItem> queue;
  for (const auto& memory : index::list_memories(db, project)) {
    if (memory.status == index::Status::pending)
      queue.push_back({Question::pending, memory, index::evidence_of(db, memory.id)});
  }
  for (const auto& memory : consolidate::global_proposals(db, project))
    queue.push_back({Question::global, memory, index::evidence_of(db, memory.id)});
  for (const auto& blocked : index::list_blocked(db, project)) {
    if (!index::find_memory(db, blocked.id)) queue.push_back(item_for(blocked));
  }
  for (const auto& idea : index::list_ideas(db, project)) {
    if (idea.status == index::Status::pending && mine::is_skill(db, idea)) queue.push_back(item_for(store, idea));
  }
  std::ranges::stable_sort(queue, std::greater(),
                           [](const ReviewItem& item) { return std::pair(urgency(item), item.memory.confidence); });
  return queue;
}

ReviewItem find_review_item(index::Store& store, std::string_view id) {
  index::Database& db = store.db();
  std::vector<ReviewItem> found;
  for (const auto& memory : index::memories_by_prefix(db, id)) {
    const bool is_proposed = consolidate::is_proposed_for_global(db, memory);
    found.push_back({is_proposed ? Question::global : Question::pending, memory, index::evidence_of(db, memory.id)});
  }
  for (const auto& blocked : index::list_blocked(db)) {
    if (blocked.id.starts_with(id) && !index::find_memory(db, blocked.id)) found.push_back(item_for(blocked));
  }
  for (const auto& idea : index::list_ideas(db)) {
    if (idea.status == index::Status::pending && idea.id.starts_with(id)) found.push_back(item_for(store, idea));
  }
  if (found.empty() || id.empty()) fail("nothing has the id \"{}\"; `cm review` lists what waits", id);
  if (found.size() > 1) fail("several ids start with \"{}\"; give more of it", id);
  return found.front();
}

index::Memory accept(index::Store& store, const ReviewItem& item, std::string_view wording) {
  require_person(store);
  index::Database& db = store.db();
  index::Memory memory = item.memory;
  if (item.is_idea()) {
    if (!wording.empty()) fail("only a memory is reworded here; edit a skill's draft, then accept it");
    const mine::Ruled ruled = rule_on(store, item, mine::Ruling::accept);
    if (!ruled.judgement.allows()) throw Error(ruled.summary);
    return memory;
  }
  index::Transaction transaction(db);
  if (item.question == Question::blocked) {
    index::remove_blocked(db, memory.id);
    index::add_evidence(db, memory.id, item.evidence.front());
  }
  if (!wording.empty()) {
    memory.value = text::publishable_value(wording);
    if (memory.value.empty()) fail("the new wording is empty or private");
    memory.verbatim = memory.heading = "";
    index::add_evidence(db, memory.id, {.source = index::from_command_line, .quote = memory.value, .time = now()});
  }
  const index::Vocabulary vocabulary(db);
  const index::Location location = location_of(db, memory.project);
  const gate::Judgement judgement = gate::Admission(store, vocabulary, location).insist(memory, "accepted in review");
  if (const gate::Match* line = gate::instruction_match(judgement, index::Verdict::conflict)) {
    warn(fmt::format("{} {}, which is yours to change: {}", memory.id, gate::objection_of(*line), line->text));
  }
  if (item.question == Question::global) promote(store, memory, index::Scope::global);
  transaction.commit();
  return memory;
}

index::Memory reject(index::Store& store, const ReviewItem& item) {
  index::Memory memory = item.memory;
  if (item.question == Question::blocked) index::remove_blocked(store.db(), memory.id);
  if (item.question == Question::global) consolidate::decline_global_proposal(store.db(), memory.id);
  if (item.question == Question::pending) forget(store, memory, "rejected in review");
  if (item.is_idea()) rule_on(store, item, mine::Ruling::reject);
  return memory;
}

mine::Ruled rule_on(index::Store& store, const ReviewItem& item, mine::Ruling ruling) {
  if (ruling == mine::Ruling::accept) require_person(store);
  return mine::rule_on_idea(store, location_of(store.db(), item.memory.project), item.memory.id, ruling);
}

Receipt receipt_for(index::Store& store, std::optional<index::RowId> project, std::string_view name) {
  index::Database& db = store.db();
  if (const std::vector<index::Memory> found = memories_named(db, project, name); !found.empty()) {
    const index::Memory& memory = found.front();
    return {{Question::pending, memory, index::evidence_of(db, memory.id)},
            events_of_memory(db, memory.id),
            {found.begin() + 1, found.end()}};
  }
  for (auto& item : review_queue(store, project)) {
    if (!name.empty() && (item.memory.id == name || contains(fold(item.memory.value), fold(name))))
      return {std::move(item)};
  }
  fail("no memory matches \"{}\"; `cm list --status all` shows them with their ids", name);
}

Json to_json(index::Database& db, const Receipt& receipt) {
  return to_json(db, receipt.item).erase("kind").set("history", Json::array_of(receipt.history, [](const auto& event) {
                                                       return to_json(event);
                                                     }));
}

}  // namespace cm::review
