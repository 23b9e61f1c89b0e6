// The rules guess from single clauses. Where a model has read the same turns, its judgement outranks theirs.
#pragma once

#include <vector>

#include "stages/dream/entry_writer.h"

namespace cm {

// "Always …", "remember: …". A model that passes over these in silence is more likely wrong than the rules are.
inline constexpr double explicit_confidence = 0.9;

// A model that invents has not shown that it knows better than the rules.
inline bool outranks_rules(const Entry& grounded, std::int64_t refused) {
  return refused * 4 <= std::ssize(grounded.memories);
}

// Whether only the rules stand behind a memory, and only for what a person typed. Never one that a person pinned or
// reviewed, or that rests on an outcome.
bool is_guess(Database& db, const Memory& memory);

// Lives around the writing of a model's entry, once the source is marked as read by the model.
class GuessReview {
 public:
  // Moves to the pool each guess from this source whose every turn a model has read. There the gate gives it the
  // model's wording and confidence, if the model says the same.
  GuessReview(Store& store, EntryWriter& writer, const Source& source);

  // Where the model and the rules each think a clause likely, it is as sure as a statement made twice.
  void corroborate(Candidate& candidate) const;

  // Retires the guesses that the model's memories replace, and puts back those that were a person's explicit order.
  // Returns how many published guesses stay in the pool.
  std::int64_t settle(const std::vector<Admitted>& admitted);

 private:
  struct Withdrawn {
    Memory guess;
    std::vector<Memory> displaced;  // what it had superseded
  };

  void save(const Memory& memory);
  void withdraw(Memory memory);
  void reinstate(Memory memory);
  bool settle_unshared(Memory guess, const std::vector<Admitted>& admitted);
  bool is_from_same_clause(const Memory& guess, const Evidence& theirs) const;
  bool is_withdrawn(const std::string& id);
  const Memory* replacement_for(const Memory& guess, const std::vector<Admitted>& admitted);

  Database& db_;
  const Vocabulary& vocabulary_;
  Admission& admission_;
  std::vector<Withdrawn> withdrawn_;
};

}  // namespace cm
