// Storage only. Whatever adds a memory goes through stages/gate/admission.h.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/database.h"

namespace cm::index {

// Made from the project's remote (or its folder's name) and the wording, so two machines agree on it.
std::string memory_id(Database& db, const Project& project, std::string_view value);

void save_memory(Database& db, const Memory& memory);
std::optional<Memory> find_memory(Database& db, std::string_view id);
// In every status, in the order stored; of every project if none is given.
std::vector<Memory> list_memories(Database& db, std::optional<RowId> project = std::nullopt);
// Of every project, in the order stored.
std::vector<Memory> global_memories(Database& db);
// Those whose id starts so.
std::vector<Memory> memories_by_prefix(Database& db, std::string_view start);
// The memory of this project, or the global one, that has this wording or once had it.
std::optional<Memory> memory_worded(Database& db, RowId project, std::string_view value);

// Sets the status with its reason and time, and saves.
void change_status(Database& db, Memory& memory, Status status, std::string reason);

// Returns false, storing nothing, if the memory already has evidence from that turn.
bool add_evidence(Database& db, std::string_view memory, const Evidence& evidence);
// Whether these words of this turn already support a memory.
bool is_known_evidence(Database& db, const Evidence& evidence);
// Oldest first.
std::vector<Evidence> evidence_of(Database& db, std::string_view memory);

// Candidates that the gate called duplicates, kept with their closest lines so that a person can overrule it.

struct Blocked {
  std::string id;  // the one that it would have as a memory
  RowId project = 0;
  Candidate candidate;
  Json matches;  // closest first
  Time time = 0;
};

// The first record under an id stays.
void add_blocked(Database& db, const Blocked& blocked);
void remove_blocked(Database& db, std::string_view id);
// Oldest first; of every project if none is given.
std::vector<Blocked> list_blocked(Database& db, std::optional<RowId> project = std::nullopt);

// Empties the memories of every project, with their evidence. Only for a copy of the store that replays history.
void erase_memories(Database& db);

struct Guard {
  RowId project = 0;    // 0 for every project
  std::string command;  // the words that a denied command has: "npm", "git push --force"
  std::string rule;     // given to the agent as the reason
  std::string memory;   // if set, the rule is this memory's value, and the guard holds while it is active
};

void save_guard(Database& db, const Guard& guard);
// Those that hold in a project; in any if none is given.
std::vector<Guard> list_guards(Database& db, std::optional<RowId> project);
void remove_guard(Database& db, const Guard& guard);

}  // namespace cm::index
