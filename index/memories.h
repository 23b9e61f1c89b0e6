// Storage only. Whatever adds a memory goes through stages/gate/admission.h.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/database.h"

namespace cm::index {

// Made from the project's remote (or its folder's name) and the wording, so two machines agree on it.
std::string memory_id(Database& db, const Project& project, std::string_view value);

// All but its standing. A new one waits until it is settled.
void save_wording(Database& db, const Memory& memory);
// For stages/gate/settle.cpp alone.
void save_standing(Database& db, std::string_view memory, const Standing& standing);

std::optional<Memory> find_memory(Database& db, std::string_view id);
// In every status, in the order stored; of every project if none is given.
std::vector<Memory> list_memories(Database& db, std::optional<RowId> project = std::nullopt);
// Of every project, in the order stored.
std::vector<Memory> global_memories(Database& db);
// The project's own, and then the global ones of the others.
std::vector<Memory> memories_with_global(Database& db, std::optional<RowId> project);
// Those whose id starts so.
std::vector<Memory> memories_by_prefix(Database& db, std::string_view start);
// The memory of this project that has this wording now.
std::optional<Memory> memory_with_wording(Database& db, const Project& project, std::string_view value);
// The memory of this project, or the global one, that has this wording or once had it.
std::optional<Memory> memory_worded(Database& db, RowId project, std::string_view value);
// What the project's edited memories said before.
Strings earlier_wordings(Database& db, RowId project);

// With the text of the memory that it names, which is not stored with it, so that erasing that text leaves no copy.
std::string explanation_in_words(Database& db, const Standing& standing);

// A memory has one sighting a turn. A second reading of that turn takes the first one's place unless it is weaker.
void add_sighting(Database& db, std::string_view memory, const Evidence& sighting);
// Whether this turn already supports this memory.
bool has_sighting(Database& db, std::string_view memory, const Evidence& sighting);
// Before newer rules read a source: what older ones saw in it stays as a receipt, and proves nothing.
void outdate_rules_sightings(Database& db, std::string_view source);
// Of this very wording, oldest first.
std::vector<Evidence> sightings_of(Database& db, std::string_view memory);
// With those of the wordings that repeat it, one a turn, oldest first.
std::vector<Evidence> evidence_of(Database& db, std::string_view memory);

// Storing the same decision again changes nothing.
void add_decision(Database& db, const Decision& decision);
// Oldest first.
std::vector<Decision> decisions_of(Database& db, std::string_view memory);

void note_absence(Database& db, const Absence& absence);
void clear_absence(Database& db, std::string_view memory, Reason reason);
std::vector<Absence> absences_of(Database& db, std::string_view memory);

// Empties the memories of every project, with their evidence. Only for a copy of the store that replays history.
void erase_memories(Database& db);

}  // namespace cm::index
