// The rules guess from single clauses. Where a model has read the same turns, its judgement outranks theirs.
#pragma once

#include <vector>

#include "stages/dream/entry_writer.h"

namespace cm::reading {

// "Always …", "remember: …". A model that passes over these in silence is more likely wrong than the rules are.
inline constexpr double explicit_confidence = 0.9;

// A model that invents has not shown that it knows better than the rules.
inline bool outranks_rules(const index::Entry& grounded, std::int64_t refused) {
  return refused * 4 <= std::ssize(grounded.memories);
}

// Whether only the rules stand behind a memory, and only for what a person typed. Never one that a person pinned or
// reviewed, or that rests on an outcome.
bool is_guess(index::Database& db, const index::Memory& memory);

// Lives around the writing of a model's entry, once the source is marked as read by the model.
class GuessReview {
 public:
  // Moves to the pool each guess from this source whose every turn a model has read. There the gate gives it the
  // model's wording and confidence, if the model says the same.
  GuessReview(index::Store& store, dream::EntryWriter& writer, const index::Source& source);

  // Where the model and the rules each think a clause likely, it is as sure as a statement made twice.
  void corroborate(index::Candidate& candidate) const;

  // Retires the guesses that the model's memories replace, and puts back those that were a person's explicit order.
  // Returns how many published guesses stay in the pool.
  std::int64_t settle(const std::vector<gate::Admitted>& admitted);

 private:
  struct Withdrawn {
    index::Memory guess;
    std::vector<index::Memory> displaced;  // what it had superseded
  };

  void save(const index::Memory& memory);
  void withdraw(index::Memory memory);
  void reinstate(index::Memory memory);
  bool settle_unshared(index::Memory guess, const std::vector<gate::Admitted>& admitted);
  bool is_from_same_clause(const index::Memory& guess, const index::Evidence& theirs) const;
  bool is_withdrawn(const std::string& id);
  const index::Memory* replacement_for(const index::Memory& guess, const std::vector<gate::Admitted>& admitted);

  index::Database& db_;
  const index::Vocabulary& vocabulary_;
  gate::Admission& admission_;
  std::vector<Withdrawn> withdrawn_;
};

}  // namespace cm::reading
