#include "stages/consolidate/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "index/memories.h"
#include "stages/consolidate/pairs.h"
#include "stages/gate/compare.h"
#include "stages/gate/gate.h"
#include "stages/gate/standing.h"
#include "text/publishable.h"

namespace cm::consolidate {
namespace {

bool is_protected(const index::Memory& memory) {
  return memory.pinned || memory.reviewed || memory.scope == index::Scope::team || memory.scope == index::Scope::global;
}

void supersede(index::Database& db, index::Memory& loser, const index::Memory& winner, std::string_view how) {
  loser.superseded_by = winner.id;
  index::change_status(db, loser, index::Status::superseded, fmt::format("{} {}", how, winner.id));
}

void merge_into(index::Database& db, index::Memory& keeper, index::Memory& copy) {
  for (const auto& evidence : index::evidence_of(db, copy.id)) index::add_evidence(db, keeper.id, evidence);
  keeper.confidence = std::max(keeper.confidence, copy.confidence);
  keeper.stated = std::max(keeper.stated, copy.stated);
  keeper.importance = std::max(keeper.importance, gate::memory_importance(keeper, index::evidence_of(db, keeper.id)));
  index::save_memory(db, keeper);
  supersede(db, copy, keeper, "merged into");
}

// Both as they now are, if both are still active and speak of the same part of the project for as long.
std::optional<std::pair<index::Memory, index::Memory>> comparable(index::Database& db, const std::string& first,
                                                                  const std::string& second) {
  auto a = index::find_memory(db, first);
  auto b = index::find_memory(db, second);
  if (!a || !b || a->status != index::Status::active || b->status != index::Status::active) return std::nullopt;
  if (a->paths != b->paths || (a->scope == index::Scope::session) != (b->scope == index::Scope::session))
    return std::nullopt;
  return std::pair(std::move(*a), std::move(*b));
}

// For a duplicate, `other` says all that `memory` says.
void settle(index::Database& db, index::Memory& memory, index::Memory& other, index::Verdict relation) {
  if (relation == index::Verdict::duplicate && !is_protected(memory)) merge_into(db, other, memory);
  if (relation != index::Verdict::conflict) return;
  const bool is_older = std::tie(memory.stated, memory.id) < std::tie(other.stated, other.id);
  index::Memory& older = is_older ? memory : other;
  if (!is_protected(older)) supersede(db, older, is_older ? other : memory, "contradicted by the newer");
}

// By the ids of the older and the newer, with their similarity.
using UnclearPairs = std::map<std::pair<std::string, std::string>, double>;

// Gives `keeper` a wording that covers both, if the gate finds no fault with it. The two memories stay if it does.
bool take_merged_wording(gate::Gate& gate, index::Memory& keeper, const index::Memory& copy,
                         const std::string& offered) {
  const std::string wording = text::publishable_value(offered);
  if (wording.empty() || wording == keeper.value) return true;
  const std::vector<gate::Match> matches = gate.check(wording).matches;
  const bool is_faulty = std::ranges::any_of(matches, [&](const gate::Match& match) {
    const bool is_one_of_them = match.id == keeper.id || match.id == copy.id;
    return match.relation == index::Verdict::conflict ||
           (match.relation == index::Verdict::duplicate && !is_one_of_them);
  });
  if (is_faulty || is_protected(keeper)) return false;
  keeper.value = wording;
  return true;
}

void ask_model(index::Store& store, index::RowId project, gate::Gate& gate, const UnclearPairs& unclear) {
  constexpr size_t most_pairs = 20;
  index::Database& db = store.db();
  std::vector<std::pair<std::pair<std::string, std::string>, double>> closest(unclear.begin(), unclear.end());
  std::erase_if(closest, [&](const auto& item) { return !comparable(db, item.first.first, item.first.second); });
  std::ranges::stable_sort(closest, std::greater(), [](const auto& item) { return item.second; });
  closest.resize(std::min(closest.size(), most_pairs));
  std::vector<StatementPair> questions;
  questions.reserve(closest.size());
  for (const auto& [ids, similarity] : closest)
    questions.push_back({index::find_memory(db, ids.first)->value, index::find_memory(db, ids.second)->value});
  if (questions.empty()) return;

  const auto verdicts = judge_pairs(store, project, questions);
  index::Transaction transaction(db);
  for (size_t index = 0; index < verdicts.size(); ++index) {
    auto pair =
        verdicts[index] ? comparable(db, closest[index].first.first, closest[index].first.second) : std::nullopt;
    if (!pair || is_protected(pair->first)) continue;
    auto& [older, newer] = *pair;
    if (verdicts[index]->likeness == Likeness::contradicts)
      supersede(db, older, newer, "a model found it contradicted by");
    if (verdicts[index]->likeness == Likeness::same && take_merged_wording(gate, newer, older, verdicts[index]->merged))
      merge_into(db, newer, older);
  }
  transaction.commit();
}

}  // namespace

void merge_memories(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location) {
  index::Database& db = store.db();
  std::vector<index::Memory> memories = index::list_memories(db, location.project.id);
  std::erase_if(memories, [](const index::Memory& memory) { return memory.status != index::Status::active; });
  if (memories.empty()) return;
  // The weakest first, so that of two that say the same the stronger stays.
  std::ranges::stable_sort(memories, {}, &index::Memory::importance);
  gate::Gate gate(store, vocabulary, location);
  constexpr double unclear_similarity = 0.3;
  UnclearPairs unclear;
  index::Transaction transaction(db);
  for (const auto& memory : memories) {
    for (const auto& match : gate.check(memory.value, {.memory = memory.id}).matches) {
      auto pair = match.kind == gate::MatchKind::memory ? comparable(db, memory.id, match.id) : std::nullopt;
      if (!pair) continue;
      settle(db, pair->first, pair->second, match.relation);
      if (match.relation != index::Verdict::fresh || match.similarity < unclear_similarity) continue;
      const bool is_older = std::tie(memory.stated, memory.id) < std::tie(pair->second.stated, match.id);
      unclear[is_older ? std::pair(memory.id, match.id) : std::pair(match.id, memory.id)] = match.similarity;
    }
  }
  transaction.commit();
  ask_model(store, location.project.id, gate, unclear);
}

void retire_copies_of(index::Store& store, const index::Memory& global) {
  index::Database& db = store.db();
  const index::Vocabulary vocabulary(db);
  const gate::ClaimReader reader(vocabulary);
  index::Memory keeper = global;
  for (auto& memory : index::list_memories(db)) {
    if (memory.id == global.id || memory.status != index::Status::active || memory.pinned ||
        memory.scope == index::Scope::team)
      continue;
    if (gate::compare_statements(reader, memory.value, global.value).relation == index::Verdict::duplicate)
      merge_into(db, keeper, memory);
  }
}

}  // namespace cm::consolidate
