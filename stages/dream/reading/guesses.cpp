#include "stages/dream/reading/guesses.h"

#include <algorithm>

#include "index/memories.h"
#include "index/model_ledger.h"
#include "stages/dream/reading/exchanges.h"
#include "stages/gate/support.h"

namespace cm::reading {
namespace {

// "Said in passing" in prompts/memories.md.
constexpr double likely_to_the_model = 0.6;
constexpr double likely_to_the_rules = 0.5;
constexpr double withdrawn_confidence = 0.3;
constexpr const char* withdrawn_reason = "a guess of the rules that the model did not share";

bool was_read_by_model(index::Database& db, const index::Memory& memory) {
  return std::ranges::all_of(index::evidence_of(db, memory.id), [&](const index::Evidence& piece) {
    return piece.turn <= index::model_progress(db, piece.source).read_to;
  });
}

}  // namespace

bool is_guess(index::Database& db, const index::Memory& memory) {
  if (memory.pinned || memory.reviewed || index::is_backed_by_model(db, memory.id)) return false;
  return std::ranges::all_of(index::evidence_of(db, memory.id), [](const index::Evidence& piece) {
    return piece.turn != 0 && index::is_from_a_person(piece.origin);
  });
}

GuessReview::GuessReview(index::Store& store, dream::EntryWriter& writer, const index::Source& source)
    : db_(store.db()), vocabulary_(writer.vocabulary()), admission_(writer.admission(source.project)) {
  for (const auto& id : index::memories_citing(db_, source.id)) {
    const auto memory = index::find_memory(db_, id);
    if (!memory || (memory->status != index::Status::active && memory->status != index::Status::pending)) continue;
    if (memory->reason == withdrawn_reason || !is_guess(db_, *memory) || !was_read_by_model(db_, *memory)) continue;
    withdrawn_.push_back({*memory});
  }
  if (withdrawn_.empty()) return;
  const std::vector<index::Memory> all = index::list_memories(db_, source.project);
  for (auto& [guess, displaced] : withdrawn_) {
    withdraw(guess);
    for (const auto& older : all) {
      if (older.status != index::Status::superseded || older.superseded_by != guess.id) continue;
      displaced.push_back(older);
      withdraw(older);
    }
  }
}

void GuessReview::save(const index::Memory& memory) {
  index::save_memory(db_, memory);
  admission_.gate().note(memory);
}

void GuessReview::withdraw(index::Memory memory) {
  memory.confidence = std::min(memory.confidence, withdrawn_confidence);
  index::change_status(db_, memory, index::Status::pending, withdrawn_reason);
  admission_.gate().note(memory);
}

// Through the gate again, on its own evidence.
void GuessReview::reinstate(index::Memory memory) {
  index::change_status(db_, memory, index::Status::pending, "what replaced it was withdrawn");
  admission_.gate().note(memory);
  const std::vector<index::Evidence> evidence = index::evidence_of(db_, memory.id);
  if (evidence.empty()) return;
  admission_.admit({memory.category, memory.key, memory.value, memory.scope, memory.confidence, evidence.back()});
}

bool GuessReview::is_withdrawn(const std::string& id) {
  const auto memory = index::find_memory(db_, id);
  return memory && memory->status == index::Status::pending && memory->reason == withdrawn_reason;
}

bool GuessReview::is_from_same_clause(const index::Memory& guess, const index::Evidence& theirs) const {
  return std::ranges::any_of(index::evidence_of(db_, guess.id), [&](const index::Evidence& ours) {
    return ours.turn == theirs.turn && gate::share_of_terms(vocabulary_, ours.quote, theirs.quote) >= 0.5;
  });
}

void GuessReview::corroborate(index::Candidate& candidate) const {
  if (candidate.confidence < likely_to_the_model) return;
  const bool is_shared = std::ranges::any_of(withdrawn_, [&](const Withdrawn& one) {
    return one.guess.confidence >= likely_to_the_rules && is_from_same_clause(one.guess, candidate.evidence);
  });
  if (is_shared)
    candidate.confidence = std::max(candidate.confidence, 1 - (1 - likely_to_the_model) * (1 - likely_to_the_rules));
}

// The model's own wording of the same clause, where the gate did not see that they are one.
const index::Memory* GuessReview::replacement_for(const index::Memory& guess,
                                                  const std::vector<gate::Admitted>& admitted) {
  const auto is_same_clause = [&](const index::Evidence& theirs) { return is_from_same_clause(guess, theirs); };
  for (const auto& result : admitted) {
    const index::Memory& memory = result.memory;
    if (memory.id != guess.id && !memory.held &&
        std::ranges::any_of(index::evidence_of(db_, memory.id), is_same_clause))
      return &memory;
  }
  return nullptr;
}

// Returns false if the guess stays in the pool.
bool GuessReview::settle_unshared(index::Memory guess, const std::vector<gate::Admitted>& admitted) {
  if (const index::Memory* successor = replacement_for(guess, admitted)) {
    guess.superseded_by = successor->id;
    index::change_status(db_, guess, index::Status::superseded, "reworded by the model as " + successor->id);
  } else if (guess.confidence < explicit_confidence) {
    return false;
  }
  save(guess);
  return true;
}

std::int64_t GuessReview::settle(const std::vector<gate::Admitted>& admitted) {
  std::int64_t unpublished = 0;
  for (const auto& [guess, displaced] : withdrawn_) {
    if (is_withdrawn(guess.id) && !settle_unshared(guess, admitted) && guess.status == index::Status::active)
      ++unpublished;
    const bool fell = index::find_memory(db_, guess.id)->status == index::Status::pending;
    for (const index::Memory& older : displaced) {
      if (!is_withdrawn(older.id) || (fell && is_guess(db_, older) && was_read_by_model(db_, older))) continue;
      save(older);
      if (fell) reinstate(older);
    }
  }
  return unpublished;
}

}  // namespace cm::reading
