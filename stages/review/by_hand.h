// What a person, or an agent for them, does to one memory. These change the store under the living Run; publish()
// then brings the files in step.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stages/gate/admission.h"

namespace cm {

// Whether this process was started by a coding agent, whose words are not a person's.
bool is_run_by_agent();

// The memories that an id, the start of one, or some words name, best first. Only those that match equally well are
// given. Words are looked for in one project and among global memories, or everywhere if no project is given.
std::vector<Memory> memories_named(Database& db, std::optional<RowId> project, std::string_view name);
// Throws unless exactly one is meant, listing the choices.
Memory resolve_memory(Database& db, std::optional<RowId> project, std::string_view name);

struct Remembrance {
  std::string text;
  Origin origin = Origin::person;
  Scope scope = Scope::project;
  std::optional<Category> category;
  std::string key;
  Strings paths;
  std::string hold_reason;  // if set, it goes to the pool
};
// Throws if the request is not valid or the project is excluded.
Candidate candidate_for(Store& store, const Vocabulary& vocabulary, const Location& location,
                        const Remembrance& request);
Admitted remember(Store& store, const Location& location, const Remembrance& request);

// Leaves a tombstone.
void forget(Store& store, Memory& memory, std::string reason = "forgotten by hand");

// Gives an active memory another scope. `global` enrols the user's global file, and retires the same memory elsewhere.
void promote(Store& store, Memory& memory, Scope scope);

// Where a change to this memory has to be published: its project's checkout, or nothing for everywhere.
std::optional<Location> reach_of(Store& store, const Memory& memory, const Location& here);

}  // namespace cm
