#include "stages/consolidate/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "index/memories.h"
#include "stages/gate/compare.h"
#include "stages/gate/gate.h"
#include "stages/gate/standing.h"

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

}  // namespace

void merge_memories(Store& store, const Vocabulary& vocabulary, const Location& location) {
  Database& db = store.db();
  std::vector<Memory> memories = list_memories(db, location.project.id);
  std::erase_if(memories, [](const Memory& memory) { return memory.status != Status::active; });
  if (memories.empty()) return;
  // The weakest first, so that of two that say the same the stronger stays.
  std::ranges::stable_sort(memories, {}, &Memory::importance);
  Gate gate(store, vocabulary, location);
  Transaction transaction(db);
  for (const auto& memory : memories) {
    for (const auto& match : gate.check(memory.value, {.memory = memory.id}).matches) {
      auto pair = match.kind == MatchKind::memory ? comparable(db, memory.id, match.id) : std::nullopt;
      if (pair) settle(db, pair->first, pair->second, match.relation);
    }
  }
  transaction.commit();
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
