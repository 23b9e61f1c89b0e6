#include "stages/consolidate/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "index/memories.h"
#include "stages/gate/compare.h"
#include "stages/gate/gate.h"
#include "stages/gate/standing.h"
#include "stages/gate/wording.h"
#include "stages/model/pairs.h"

namespace cm {
namespace {

bool is_protected(const Memory& memory) {
  return memory.pinned || memory.reviewed || memory.scope == Scope::team || memory.scope == Scope::global;
}

void supersede(Database& db, Memory& loser, const Memory& winner, std::string_view how) {
  loser.superseded_by = winner.id;
  change_status(db, loser, Status::superseded, fmt::format("{} {}", how, winner.id));
}

void merge_into(Database& db, Memory& keeper, Memory& copy) {
  for (const auto& evidence : evidence_of(db, copy.id)) add_evidence(db, keeper.id, evidence);
  keeper.confidence = std::max(keeper.confidence, copy.confidence);
  keeper.stated = std::max(keeper.stated, copy.stated);
  keeper.importance = std::max(keeper.importance, memory_importance(keeper, evidence_of(db, keeper.id)));
  save_memory(db, keeper);
  supersede(db, copy, keeper, "merged into");
}

// Both as they now are, if both are still active and speak of the same part of the project for as long.
std::optional<std::pair<Memory, Memory>> comparable(Database& db, const std::string& first, const std::string& second) {
  auto a = find_memory(db, first);
  auto b = find_memory(db, second);
  if (!a || !b || a->status != Status::active || b->status != Status::active) return std::nullopt;
  if (a->paths != b->paths || (a->scope == Scope::session) != (b->scope == Scope::session)) return std::nullopt;
  return std::pair(std::move(*a), std::move(*b));
}

// For a duplicate, `other` says all that `memory` says.
void settle(Database& db, Memory& memory, Memory& other, Verdict relation) {
  if (relation == Verdict::duplicate && !is_protected(memory)) merge_into(db, other, memory);
  if (relation != Verdict::conflict) return;
  const bool is_older = std::tie(memory.stated, memory.id) < std::tie(other.stated, other.id);
  Memory& older = is_older ? memory : other;
  if (!is_protected(older)) supersede(db, older, is_older ? other : memory, "contradicted by the newer");
}

// By the ids of the older and the newer, with their similarity.
using UnclearPairs = std::map<std::pair<std::string, std::string>, double>;

// Gives `keeper` a wording that covers both, if the gate finds no fault with it. The two memories stay if it does.
bool take_merged_wording(Gate& gate, Memory& keeper, const Memory& copy, const std::string& proposed) {
  const std::string wording = publishable_value(proposed);
  if (wording.empty() || wording == keeper.value) return true;
  const std::vector<Match> matches = gate.check(wording).matches;
  const bool is_faulty = std::ranges::any_of(matches, [&](const Match& match) {
    const bool is_one_of_them = match.id == keeper.id || match.id == copy.id;
    return match.relation == Verdict::conflict || (match.relation == Verdict::duplicate && !is_one_of_them);
  });
  if (is_faulty || is_protected(keeper)) return false;
  keeper.value = wording;
  return true;
}

void ask_model(Store& store, RowId project, Gate& gate, const UnclearPairs& unclear) {
  constexpr size_t most_pairs = 20;
  Database& db = store.db();
  std::vector<std::pair<std::pair<std::string, std::string>, double>> closest(unclear.begin(), unclear.end());
  std::erase_if(closest, [&](const auto& item) { return !comparable(db, item.first.first, item.first.second); });
  std::ranges::stable_sort(closest, std::greater(), [](const auto& item) { return item.second; });
  closest.resize(std::min(closest.size(), most_pairs));
  std::vector<StatementPair> questions;
  questions.reserve(closest.size());
  for (const auto& [ids, similarity] : closest)
    questions.push_back({find_memory(db, ids.first)->value, find_memory(db, ids.second)->value});
  if (questions.empty()) return;

  const auto verdicts = judge_pairs(store, project, questions);
  Transaction transaction(db);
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

void merge_memories(Store& store, const Vocabulary& vocabulary, const Location& location) {
  Database& db = store.db();
  std::vector<Memory> memories = list_memories(db, location.project.id);
  std::erase_if(memories, [](const Memory& memory) { return memory.status != Status::active; });
  if (memories.empty()) return;
  // The weakest first, so that of two that say the same the stronger stays.
  std::ranges::stable_sort(memories, {}, &Memory::importance);
  Gate gate(store, vocabulary, location);
  constexpr double unclear_similarity = 0.3;
  UnclearPairs unclear;
  Transaction transaction(db);
  for (const auto& memory : memories) {
    for (const auto& match : gate.check(memory.value, {.memory = memory.id}).matches) {
      auto pair = match.kind == MatchKind::memory ? comparable(db, memory.id, match.id) : std::nullopt;
      if (!pair) continue;
      settle(db, pair->first, pair->second, match.relation);
      if (match.relation != Verdict::fresh || match.similarity < unclear_similarity) continue;
      const bool is_older = std::tie(memory.stated, memory.id) < std::tie(pair->second.stated, match.id);
      unclear[is_older ? std::pair(memory.id, match.id) : std::pair(match.id, memory.id)] = match.similarity;
    }
  }
  transaction.commit();
  ask_model(store, location.project.id, gate, unclear);
}

void retire_copies_of(Store& store, const Memory& global) {
  Database& db = store.db();
  const Vocabulary vocabulary(db);
  const ClaimReader reader(vocabulary);
  Memory keeper = global;
  for (auto& memory : list_memories(db)) {
    if (memory.id == global.id || memory.status != Status::active || memory.pinned || memory.scope == Scope::team)
      continue;
    if (compare_statements(reader, memory.value, global.value).relation == Verdict::duplicate)
      merge_into(db, keeper, memory);
  }
}

}  // namespace cm
