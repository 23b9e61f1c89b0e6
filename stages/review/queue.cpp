#include "stages/review/queue.h"

#include <algorithm>

#include "base/error.h"
#include "index/blocked.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "stages/consolidate/global_proposals.h"
#include "stages/gate/wording.h"
#include "stages/review/by_hand.h"

namespace cm {
namespace {

Location location_of(Database& db, RowId project) {
  return working_location(db, find_project(db, project).value_or(Project()));
}

ReviewItem item_for(const Blocked& blocked) {
  const Candidate& candidate = blocked.candidate;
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

ReviewItem item_for(Store& store, const Idea& idea) {
  const Grounds grounds = grounds_of(store.db(), idea.id).value_or(Grounds());
  ReviewItem item{Question::topic,
                  {.id = idea.id,
                   .project = idea.project,
                   .category = Category::commands,
                   .key = idea.title,
                   .value = idea.angle,
                   .confidence = 1},
                  grounds.evidence};
  if (grounds.steps.empty()) return item;
  item.question = Question::skill;
  item.draft = skill_draft(store, location_of(store.db(), idea.project), idea);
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

Json to_json(Database& db, const ReviewItem& item) {
  Json json = to_json(item.memory, find_project(db, item.memory.project).value_or(Project()), item.evidence);
  if (item.question == Question::blocked) json.set("status", "blocked");
  if (item.question == Question::skill) json.set("file", item.draft.native());
  return json.set("kind", name_of(item.question)).set("conflicts", item.matches);
}

std::vector<ReviewItem> review_queue(Store& store, std::optional<RowId> project) {
  Database& db = store.db();
  std::vector<ReviewItem> queue;
  for (const auto& memory : list_memories(db, project)) {
    if (memory.status == Status::pending) queue.push_back({Question::pending, memory, evidence_of(db, memory.id)});
  }
  for (const auto& memory : global_proposals(db, project))
    queue.push_back({Question::global, memory, evidence_of(db, memory.id)});
  for (const auto& blocked : list_blocked(db, project)) {
    if (!find_memory(db, blocked.id)) queue.push_back(item_for(blocked));
  }
  for (const auto& idea : list_ideas(db, project)) {
    if (idea.status == Status::pending && is_skill(db, idea)) queue.push_back(item_for(store, idea));
  }
  std::ranges::stable_sort(queue, std::greater(),
                           [](const ReviewItem& item) { return std::pair(urgency(item), item.memory.confidence); });
  return queue;
}

ReviewItem find_review_item(Store& store, std::string_view id) {
  Database& db = store.db();
  std::vector<ReviewItem> found;
  for (const auto& memory : memories_by_prefix(db, id)) {
    const bool is_proposed = is_proposed_for_global(db, memory);
    found.push_back({is_proposed ? Question::global : Question::pending, memory, evidence_of(db, memory.id)});
  }
  for (const auto& blocked : list_blocked(db)) {
    if (blocked.id.starts_with(id) && !find_memory(db, blocked.id)) found.push_back(item_for(blocked));
  }
  for (const auto& idea : list_ideas(db)) {
    if (idea.status == Status::pending && idea.id.starts_with(id)) found.push_back(item_for(store, idea));
  }
  if (found.empty() || id.empty()) fail("nothing has the id \"{}\"; `cm review` lists what waits", id);
  if (found.size() > 1) fail("several ids start with \"{}\"; give more of it", id);
  return found.front();
}

Memory accept(Store& store, const ReviewItem& item, std::string_view wording) {
  Database& db = store.db();
  Memory memory = item.memory;
  if (item.is_idea()) {
    if (!wording.empty()) fail("only a memory is reworded here; edit a skill's draft, then accept it");
    const Ruled ruled = rule_on(store, item, Ruling::accept);
    if (!ruled.judgement.allows()) throw Error(ruled.summary);
    return memory;
  }
  Transaction transaction(db);
  if (item.question == Question::blocked) {
    remove_blocked(db, memory.id);
    add_evidence(db, memory.id, item.evidence.front());
  }
  if (!wording.empty()) {
    memory.value = publishable_value(wording);
    if (memory.value.empty()) fail("the new wording is empty or private");
    memory.verbatim = memory.heading = "";
    add_evidence(db, memory.id, {.source = from_command_line, .quote = memory.value, .time = now()});
  }
  const Vocabulary vocabulary(db);
  const Location location = location_of(db, memory.project);
  const Judgement judgement = Admission(store, vocabulary, location).insist(memory, "accepted in review");
  if (const Match* line = instruction_match(judgement, Verdict::conflict)) {
    warn(fmt::format("{} {}, which is yours to change: {}", memory.id, objection_of(*line), line->text));
  }
  if (item.question == Question::global) promote(store, memory, Scope::global);
  transaction.commit();
  return memory;
}

Memory reject(Store& store, const ReviewItem& item) {
  Memory memory = item.memory;
  if (item.question == Question::blocked) remove_blocked(store.db(), memory.id);
  if (item.question == Question::global) decline_global_proposal(store.db(), memory.id);
  if (item.question == Question::pending) forget(store, memory, "rejected in review");
  if (item.is_idea()) rule_on(store, item, Ruling::reject);
  return memory;
}

Ruled rule_on(Store& store, const ReviewItem& item, Ruling ruling) {
  return rule_on_idea(store, location_of(store.db(), item.memory.project), item.memory.id, ruling);
}

}  // namespace cm
