#include "stages/review/inbox.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/lists.h"
#include "index/ideas.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "stages/consolidate/global_proposals.h"
#include "stages/gate/gate.h"
#include "stages/gate/standing.h"
#include "stages/review/ranking.h"

namespace cm::review {
namespace {

// Beside pending memories, whose worth is the chance that they are right.
constexpr double worth_of_a_question = 1;
constexpr double worth_of_a_proposal = 0.7;
constexpr double worth_of_the_most_ignored = 0.97;
constexpr double after_another_ignored = 0.85;
constexpr size_t most_breaches_shown = 5;

ReviewItem topic_item(const index::Idea& idea) {
  return {Question::topic, {.id = idea.id, .project = idea.project, .key = idea.title, .value = idea.angle}};
}

ReviewItem ignored_item(IgnoredRule ignored) {
  const LoadedRule& rule = ignored.rule;
  ReviewItem item{.question = Question::ignored,
                  .memory = {.id = rule.id,
                             .project = rule.location.project.id,
                             .key = "Ignored",
                             .value = rule.text,
                             .added = rule.since,
                             .decided = rule.since,
                             .standing = {.reason = index::Reason::written,
                                          .explanation = describe(ignored.lapses),
                                          .instruction = {rule.line.file, rule.line.statement.line, rule.text},
                                          .confidence = 1}},
                  .evidence = ignored.lapses.repeats};
  std::ranges::copy(last_few(ignored.lapses.breaches, most_breaches_shown), std::back_inserter(item.evidence));
  std::ranges::stable_sort(item.evidence, {}, &index::Evidence::time);
  item.memory.standing.stated = item.evidence.back().time;
  item.ignored = std::move(ignored);
  return item;
}

std::vector<ReviewItem> ignored_items(index::Store& store, std::optional<index::RowId> project) {
  std::vector<ReviewItem> items;
  for (auto& ignored : ignored_rules(store, project)) items.push_back(ignored_item(std::move(ignored)));
  return items;
}

bool is_worth_listing(index::Database& db, const index::Memory& blocked) {
  const std::vector<index::Decision> decisions = index::decisions_of(db, blocked.id);
  return blocked.standing.reason != index::Reason::only_retracted &&
         std::ranges::count(decisions, index::Deed::dismiss, &index::Decision::deed) == 0;
}

Json conflicts_of(const ReviewItem& item) {
  const index::Standing& standing = item.memory.standing;
  const bool clashes = standing.reason == index::Reason::contradicts || standing.reason == index::Reason::replaced ||
                       standing.reason == index::Reason::contradicts_line ||
                       standing.reason == index::Reason::questioned;
  const index::Verdict relation = clashes ? index::Verdict::conflict : index::Verdict::duplicate;
  if (item.other) return Json::array({to_json(gate::match_with(*item.other, relation))});
  const index::InstructionLine& line = standing.instruction;
  if (line.file.empty()) return Json::array();
  return Json::array({to_json(
      gate::Match{.relation = relation, .similarity = 1, .text = line.text, .file = line.file, .line = line.line})});
}

}  // namespace

ReviewItem item_for(index::Database& db, index::Memory memory) {
  ReviewItem item{.evidence = index::evidence_of(db, memory.id),
                  .other = index::find_memory(db, memory.standing.other),
                  .needs_no_row = memory.status() == index::Status::blocked};
  if (item.needs_no_row) item.question = Question::blocked;
  if (memory.standing.reason == index::Reason::questioned) item.question = Question::questioned;
  item.memory = std::move(memory);
  return item;
}

Json to_json(index::Database& db, const ReviewItem& item) {
  Json json =
      to_json(item.memory, index::find_project(db, item.memory.project).value_or(index::Project()), item.evidence);
  json.set("reason", index::text_or_null(index::explanation_in_words(db, item.memory.standing)))
      .set("kind", name_of(item.question))
      .set("conversations", gate::conversations_in(item.evidence))
      .set("conflicts", conflicts_of(item));
  if (!item.ignored) return json;
  const auto& [rule, lapses, remedies, so_far, is_rejected] = *item.ignored;
  return json.set("conversations", lapses.conversations())
      .set("memory", index::text_or_null(rule.memory ? rule.memory->id : ""))
      .set("repeats", lapses.repeats.size())
      .set("breaches", lapses.breaches.size())
      .set("remedies", Json::array_of(remedies));
}

std::vector<ReviewItem> review_queue(index::Store& store, std::optional<index::RowId> project) {
  index::Database& db = store.db();
  std::vector<std::pair<double, ReviewItem>> rows;
  for (auto& item : ignored_items(store, project)) {
    if (item.ignored && item.ignored->is_rejected) continue;
    rows.emplace_back(rows.empty() ? worth_of_the_most_ignored : rows.back().first * after_another_ignored,
                      std::move(item));
  }
  std::map<index::RowId, std::vector<ReviewItem>> pending;
  for (const auto& memory : index::list_memories(db, project)) {
    if (memory.status() == index::Status::pending) pending[memory.project].push_back(item_for(db, memory));
    if (memory.standing.reason == index::Reason::questioned)
      rows.emplace_back(worth_of_a_question, item_for(db, memory));
    if (memory.status() == index::Status::blocked && is_worth_listing(db, memory))
      rows.emplace_back(-1, item_for(db, memory));
  }
  gate::LazyReader reader(db);
  for (auto& [id, items] : pending) {
    const std::vector<double> worths = rank_pending(store, reader, id, items);
    for (size_t at = 0; at < items.size(); ++at) rows.emplace_back(worths[at], std::move(items[at]));
  }
  for (const auto& memory : consolidate::global_proposals(db, project)) {
    rows.emplace_back(worth_of_a_proposal, item_for(db, memory)).second.question = Question::global;
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [](const auto& row) { return std::pair(!row.second.needs_no_row, row.first); });
  std::vector<ReviewItem> queue;
  queue.reserve(rows.size());
  for (auto& [worth, item] : rows) queue.push_back(std::move(item));
  return queue;
}

std::vector<ReviewItem> inbox(index::Store& store, std::optional<index::RowId> project, size_t most) {
  std::vector<ReviewItem> rows = review_queue(store, project);
  std::erase_if(rows, [](const ReviewItem& item) { return item.needs_no_row; });
  keep_first(rows, most);
  return rows;
}

ReviewItem find_review_item(index::Store& store, std::string_view id) {
  index::Database& db = store.db();
  std::vector<ReviewItem> found;
  for (const auto& memory : index::memories_by_prefix(db, id)) {
    found.push_back(item_for(db, memory));
    for (const auto& proposal : consolidate::global_proposals(db, memory.project)) {
      if (proposal.id != memory.id) continue;
      found.back().memory = proposal;
      found.back().question = Question::global;
    }
  }
  for (const auto& idea : index::list_ideas(db)) {
    if (idea.status == index::Status::pending && idea.id.starts_with(id)) found.push_back(topic_item(idea));
  }
  if (found.empty()) {
    found = ignored_items(store, std::nullopt);
    std::erase_if(found, [&](const ReviewItem& item) { return !item.memory.id.starts_with(id); });
  }
  if (found.empty() || id.empty())
    throw NoSuchItem(fmt::format("nothing has the id \"{}\"; `cm review` lists what waits", id));
  if (found.size() > 1) fail("several ids start with \"{}\"; give more of it", id);
  return found.front();
}

ReviewItem with_other_wordings(index::Store& store, ReviewItem item) {
  if (item.question != Question::pending || item.memory.status() != index::Status::pending) return item;
  index::Database& db = store.db();
  const index::RowId project = item.memory.project;
  std::vector<ReviewItem> rows;
  for (const auto& memory : index::list_memories(db, project)) {
    if (memory.status() == index::Status::pending) rows.push_back(item_for(db, memory));
  }
  gate::LazyReader reader(db);
  rank_pending(store, reader, project, rows);
  for (auto& row : rows) {
    if (row.memory.id == item.memory.id) return row;
  }
  return item;
}

}  // namespace cm::review
