// The only way for a memory into the store. A sighting is stored under its wording, and settle() then asks the gate
// about it; until then it waits. Changes are logged under the living Run.
#pragma once

#include <string>
#include <vector>

#include "stages/gate/gate.h"
#include "stages/gate/settle.h"

namespace cm::gate {

// Redacts the candidate, makes it safe to publish, gives it a key if it has none, and stores it. Gives its memory's id.
// Recording the same again changes nothing. A memory that comes from another store brings its `id`.
std::string record(index::Database& db, const index::Vocabulary& vocabulary, const index::Project& project,
                   index::Candidate candidate, std::string id = {});

enum class Fate {
  active,     // stored, to be published
  pending,    // stored in the inbox
  confirmed,  // says what a stored memory says, which gained the evidence
  blocked,    // says what the agent already loads
  forgotten,  // says what was forgotten since
  outdated,   // contradicts a newer memory, or names what is gone
};
constexpr auto names_of(Fate /*tag*/) {
  return std::to_array<std::string_view>({"active", "pending", "confirmed", "blocked", "forgotten", "outdated"});
}

struct Admitted {
  Fate fate = Fate::pending;
  Judgement judgement;
  index::Memory memory;  // the candidate's own, or the one that it repeats

  bool was_stopped() const { return fate != Fate::active && !(fate == Fate::pending && judgement.allows()); }
};

// The judgement's fields, and id, fate, status, value and reason.
Json to_json(const Admitted& admitted);

// Records and settles, and tells what became of each.
std::vector<Admitted> admit(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
                            const std::vector<index::Candidate>& candidates);

}  // namespace cm::gate
