// The only way for a memory into the store: asks the gate and acts on its verdict.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stages/gate/gate.h"

namespace cm::gate {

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

// Starts the reason of a memory that is held because its published line went away.
inline constexpr std::string_view taken_out = "taken out: ";

struct Admitted {
  Fate fate = Fate::pending;
  Judgement judgement;
  index::Memory
      memory;  // the one stored or matched; if blocked, the candidate's words under the id that overrules the block

  bool was_stopped() const { return fate != Fate::active && !(fate == Fate::pending && judgement.allows()); }
};

// The closest line of an instruction file that stands in this relation to what was judged.
const Match* instruction_match(const Judgement& judgement, index::Verdict relation);
// "already in FILE:LINE" or "contradicts FILE:LINE".
std::string objection_of(const Match& instruction);

// The judgement's fields, and id, fate, status, value and reason.
Json to_json(const Admitted& admitted);

// Keep one for a batch. Changes are logged under the living Run. `store` and `vocabulary` must outlive it.
class Admission {
 public:
  // See Gate for `arriving`.
  Admission(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
            const Strings& arriving = {});

  // Redacts the candidate, makes it safe to publish, and gives it a key if it has none. Admitting the same evidence
  // again changes nothing. A memory that comes from another store brings its `id`, which no memory here may have.
  Admitted admit(index::Candidate candidate, std::string id = {});

  // Stores a memory that a person wrote or accepted as active, whatever the gate says, and retires those of ours that
  // it contradicts or, if it is pinned, repeats. Gives what the gate said.
  Judgement insist(index::Memory& memory, std::string reason);

  Gate& gate() { return gate_; }

 private:
  std::optional<index::Memory> stored_twin(const index::Candidate& candidate, const Judgement& judgement,
                                           const std::string& id);
  std::vector<index::Memory> rivals(const index::Memory& memory, const Judgement& judgement, const Strings& named);
  bool is_trusted(index::Origin origin) const;
  bool is_firm(const index::Candidate& candidate) const;
  void strengthen(index::Memory& memory, const index::Candidate& candidate,
                  const std::vector<index::Evidence>& earlier) const;
  std::string reason_to_wait(const index::Memory& memory, const std::vector<index::Evidence>& evidence) const;
  Fate place(index::Memory& memory, const index::Candidate& candidate, const Judgement& judgement);
  void set_status(index::Memory& memory, index::Status status, std::string reason);
  void retire(index::Memory& memory, const index::Memory& successor, std::string_view how);
  void keep_for_review(const std::string& id, const index::Candidate& candidate, const Judgement& judgement);

  index::Store& store_;
  const index::Vocabulary& vocabulary_;
  index::Location location_;
  Settings settings_;
  Gate gate_;
};

}  // namespace cm::gate
