#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <span>
#include "index/database.h"
#include "index/records.h"

namespace cm::index {

void save_source(Database& db, const Source& source);
std::optional<Source> find_source(Database& db, std::string_view id);
// Oldest first; of every project if none is given.
std::vector<Source> list_sources(Database& db, std::optional<RowId> project = std::nullopt);
// The same, with only "version" and "bundled" in each cursor: parsing the rest takes most of the time. Never save one.
std::vector<Source> list_source_outlines(Database& db, std::optional<RowId> project = std::nullopt);
Time newest_source_time(Database& db, RowId project);
std::map<std::string, Time> newest_source_time_by_kind(Database& db, RowId project);
std::vector<Source> children_of(Database& db, std::string_view id);
// By its id, a unique start of it with or without the kind, or its entry's slug. Throws if none or several match.
Source resolve_source(Database& db, std::string_view name);

// The ids of sources that older rules dreamt, or that have turns which the rules have not seen.
Strings undreamt_sources(Database& db, int extractor_version);
// Drops the placeholder of a file that could not be read before, and so went by another id.
void forget_unread(Database& db, const Path& file);
// Points a source's receipts at the file that it was moved to.
void move_evidence(Database& db, std::string_view source, const Path& file);

// Sources that share a tie are one conversation where privacy is concerned.
void tie_source(Database& db, std::string_view source, std::string_view tie);
// The source itself and all that a chain of ties leads to.
Strings tied_sources(Database& db, std::string_view source);
bool is_any_hidden(Database& db, const Strings& ties);

// Gives the turn its id. Returns false, storing nothing, if it is a replay of a stored turn.
bool add_turn(Database& db, Turn& turn);
// As add_turn for each, but faster, and no turn learns its id. Returns how many were stored.
std::int64_t add_turns(Database& db, std::string_view source, std::span<const Turn> turns);
std::optional<Turn> find_turn(Database& db, RowId id);
// In reading order.
std::vector<Turn> turns_of(Database& db, std::string_view source);
// What was typed and done, and where the agent replied, but not what it said.
std::vector<Turn> acts_of(Database& db, std::string_view source);
std::vector<Turn> typed_turns_of(Database& db, std::string_view source);
// What a person typed in a project, newest first.
std::vector<Turn> latest_typed_turns(Database& db, RowId project, std::int64_t most);
// Of every origin, in no order and without fingerprints. A commit's message is none.
std::vector<Turn> prompts_of(Database& db, RowId project);
bool has_turns(Database& db, std::string_view source);

// What a turn answers, and the receipt that it makes.

// Or from their script. Commits and an agent's own notes are left to the rules.
inline bool is_from_a_person(Origin origin) {
  return origin == Origin::person || origin == Origin::script;
}

// What the assistant last said before the typed turn at `index`, or the question that it answers; may be empty.
std::string_view reply_before(std::span<const Turn> turns, size_t index);
// The tool call that the typed turn at `index` refuses, if it refuses one.
const Turn* refused_call(std::span<const Turn> turns, size_t index);
// Whether a turn takes up what the assistant said: "yes", "option 3".
bool accepts_reply(const Turn& turn);

// `quote` must be part of the turn's text.
inline Evidence evidence_from(const Source& source, const Turn& turn, std::string_view quote, Origin origin,
                              Grade grade = Grade::guess, double confidence = 0) {
  return {.source = source.id,
          .origin = origin,
          .file = source.file,
          .line = turn.line,
          .quote = std::string(quote),
          .time = turn.time,
          .turn = turn.id,
          .grade = grade,
          .confidence = confidence};
}

}  // namespace cm::index
