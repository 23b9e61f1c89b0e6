// What a person, or an agent for them, does to one memory. These change the store under the living Run; publish()
// then brings the files in step.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "stages/gate/admission.h"

namespace cm::review {

// Whether this process was started by a coding agent, whose words are not a person's.
bool is_run_by_agent();

struct NeedsPerson : Error {
  using Error::Error;
};
// Whatever accepts calls this first. Throws NeedsPerson under an agent, unless memory.trust_agents is set.
void require_person(const index::Store& store);
// The same, if a guard holds for as long as this memory does. Or the agent that it stops could lift it.
void require_person_if_guarded(index::Store& store, std::string_view memory);
// The same, if any guard holds in this project, or in any if none is given.
void require_person_if_guards_hold(index::Store& store, std::optional<index::RowId> project);

// The memories that an id, the start of one, or some words name, best first. Only those that match equally well are
// given. Words are looked for in one project and among global memories, or everywhere if no project is given.
std::vector<index::Memory> memories_named(index::Database& db, std::optional<index::RowId> project,
                                          std::string_view name);
// Throws unless exactly one is meant, listing the choices.
index::Memory resolve_memory(index::Database& db, std::optional<index::RowId> project, std::string_view name);

// Throws for a text that publishing would have to cut.
void require_one_line(std::string_view wording);

struct Remembrance {
  std::string text;
  index::Origin origin = index::Origin::person;
  index::Scope scope = index::Scope::project;
  std::optional<index::Category> category;
  std::string key;
  Strings paths;
  std::string doubt;  // if set, it goes to the inbox
};
// Throws if the request is not valid or the project is excluded.
index::Candidate candidate_for(index::Store& store, const index::Vocabulary& vocabulary,
                               const index::Location& location, const Remembrance& request);
gate::Admitted remember(index::Store& store, const index::Location& location, const Remembrance& request);

// These leave `memory` as it then stands.
void decide_on(index::Store& store, index::Memory& memory, index::Deed deed);
void forget(index::Store& store, index::Memory& memory);

// Gives an active memory another scope. `global` retires the same memory elsewhere. A global memory moves to
// the project `here`, if that is given, and else back to the one that it came from.
void promote(index::Store& store, index::Memory& memory, index::Scope scope,
             std::optional<index::RowId> here = std::nullopt);

// Where a change to this memory has to be published: its project's checkout, or nothing for everywhere.
std::optional<index::Location> reach_of(index::Store& store, const index::Memory& memory, const index::Location& here);

}  // namespace cm::review
