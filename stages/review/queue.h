// What waits for a person's decision, and the decisions. They change the store under the living Run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/store.h"
#include "stages/mine/skills.h"
#include "stages/review/history.h"

namespace cm::review {

enum class Question {
  pending,  // a memory in the pool
  blocked,  // what the gate called a duplicate
  global,   // a preference seen in several projects
  skill,    // a drafted procedure; `memory` holds its idea's id, its title as `key` and its steps as `value`
  topic,    // in the same form; never in the queue, but it can be rejected
};
constexpr auto names_of(Question /*tag*/) {
  return std::to_array<std::string_view>({"pending", "blocked", "global", "skill", "topic"});
}

struct ReviewItem {
  Question question = Question::pending;
  index::Memory memory;  // its `reason` says why it is here
  std::vector<index::Evidence> evidence;
  Json matches = Json::array();  // for a blocked one, the closest lines
  Path draft;                    // for a skill

  bool is_idea() const { return question == Question::skill || question == Question::topic; }
};

// A memory's JSON with `kind` and `conflicts`.
Json to_json(index::Database& db, const ReviewItem& item);

// Conflicts first, then proposals, the rest of the pool by confidence, and what was blocked. Of every project if none
// is given.
std::vector<ReviewItem> review_queue(index::Store& store, std::optional<index::RowId> project);

// By the id, or a unique start of it, of anything in the queue or any other memory. Throws if there is none.
ReviewItem find_review_item(index::Store& store, std::string_view id);

// Publishes it whatever the gate said, in a person's own `wording` if that is given, or makes it global if that was
// the question. Gives the memory as stored.
index::Memory accept(index::Store& store, const ReviewItem& item, std::string_view wording = {});
// A pending memory is forgotten, a blocked one leaves the queue, and a proposal is not made again.
index::Memory reject(index::Store& store, const ReviewItem& item);
// What those two do for a skill or a topic, with the gate's answer.
mine::Ruled rule_on(index::Store& store, const ReviewItem& item, mine::Ruling ruling);

struct Receipt {
  ReviewItem item;  // the memory, or a blocked candidate, with its evidence
  std::vector<MemoryEvent> history;
  std::vector<index::Memory> others;  // that the same words name
};

// By an id or some words, as memories_named() reads them. Throws if nothing matches.
Receipt receipt_for(index::Store& store, std::optional<index::RowId> project, std::string_view name);

// The memory's JSON with `history`.
Json to_json(index::Database& db, const Receipt& receipt);

}  // namespace cm::review
