// The only way for a memory into the store: asks the gate and acts on its verdict.
#pragma once

#include <string>
#include <string_view>

#include "stages/gate/gate.h"

namespace cm {

enum class Fate {
  active,     // stored, to be published
  pending,    // stored in the pool
  confirmed,  // says what a stored memory says, which gained the evidence
  blocked,    // says what the agent already loads
  forgotten,  // says what was forgotten since
  outdated,   // contradicts a newer memory, and is stored as superseded
};
constexpr auto names_of(Fate /*tag*/) {
  return std::to_array<std::string_view>({"active", "pending", "confirmed", "blocked", "forgotten", "outdated"});
}

struct Admitted {
  Fate fate = Fate::pending;
  Judgement judgement;
  Memory memory;  // the one stored or matched; if blocked, the candidate's words under the id that overrules the block

  bool was_stopped() const { return fate != Fate::active && !(fate == Fate::pending && judgement.allows()); }
};

// The judgement's fields, and id, fate, status, value and reason.
Json to_json(const Admitted& admitted);

// Keep one for a batch. Changes are logged under the living Run. `store` and `vocabulary` must outlive it.
class Admission {
 public:
  Admission(Store& store, const Vocabulary& vocabulary, const Location& location);

  // Redacts the candidate, makes it safe to publish, and gives it a key if it has none. Admitting the same evidence
  // again changes nothing.
  Admitted admit(Candidate candidate);

  Gate& gate() { return gate_; }

 private:
  Store& store_;
  const Vocabulary& vocabulary_;
  Location location_;
  Settings settings_;
  Gate gate_;
};

}  // namespace cm
