#include "stages/gate/admission.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "stages/gate/label.h"
#include "text/publishable.h"
#include "text/redact.h"

namespace cm::gate {
namespace {

void tidy(index::Candidate& candidate, const index::Vocabulary& vocabulary) {
  index::Evidence& sighting = candidate.evidence;
  candidate.value = text::publishable_value(candidate.value);
  if (candidate.value.empty()) fail("there is nothing to remember: the text is empty or private");
  candidate.key = text::publishable_key(candidate.key);
  if (candidate.key.empty()) candidate.key = text::publishable_key(label_statement(vocabulary, candidate.value).key);
  sighting.confidence = std::clamp(sighting.confidence, 0.0, 1.0);
  // A quote from a turn was redacted when the turn was read.
  if (sighting.turn == 0) sighting.quote = text::redact(to_valid_utf8(sighting.quote));
  for (auto& pattern : candidate.paths) pattern = one_line(text::redact(to_valid_utf8(pattern)));
  if (!candidate.paths.empty() && candidate.scope == index::Scope::project) candidate.scope = index::Scope::workspace;
}

void take_wording(index::Memory& memory, const index::Candidate& candidate) {
  memory.scope = candidate.scope;
  memory.category = candidate.category;
  memory.key = candidate.key;
  memory.value = candidate.value;
  memory.paths = candidate.paths;
}

// A person's words decide how far a wording reaches: it holds wherever they have said that it does.
void widen(index::Memory& memory, const index::Candidate& candidate) {
  if (memory.scope == index::Scope::session) return take_wording(memory, candidate);
  if (memory.paths.empty()) return;
  if (candidate.scope == index::Scope::project && candidate.evidence.grade == index::Grade::given) {
    memory.scope = index::Scope::project;
    memory.paths.clear();
  }
  for (const auto& pattern : candidate.paths) add_once(memory.paths, pattern);
}

void add_to_memory(index::Database& db, index::Memory memory, index::Candidate& candidate) {
  index::Evidence& sighting = candidate.evidence;
  if (index::is_firm(sighting)) {
    const bool was_firm = std::ranges::any_of(index::sightings_of(db, memory.id), index::is_firm);
    const bool starts_over = !memory.is_active() && (!was_firm || sighting.grade == index::Grade::given);
    starts_over ? take_wording(memory, candidate) : widen(memory, candidate);
    index::save_wording(db, memory);
  }
  // What is given by hand comes after every decision, whatever the clock has done.
  const std::vector<index::Decision> decisions = index::decisions_of(db, memory.id);
  if (sighting.grade == index::Grade::given && !decisions.empty() && sighting.time + one_minute > now()) {
    sighting.time = std::max(sighting.time, decisions.back().time + 1);
  }
  index::add_sighting(db, memory.id, sighting);
}

Fate fate_of(const index::Memory& memory, std::optional<index::Status> was) {
  using index::Reason;
  const Reason reason = memory.standing.reason;
  const bool clashes = reason == Reason::contradicts || reason == Reason::contradicts_line;
  switch (memory.status()) {
    case index::Status::active:
      return was == index::Status::active ? Fate::confirmed : Fate::active;
    case index::Status::pending:
      return was == index::Status::pending && !clashes ? Fate::confirmed : Fate::pending;
    case index::Status::forgotten:
      return Fate::forgotten;
    case index::Status::blocked:
      return Fate::blocked;
    default:
      return Fate::outdated;
  }
}

// The gate was asked before the candidate was stored. What came of it has the last word.
void align_verdict(Admitted& admitted) {
  const index::Memory& memory = admitted.memory;
  Judgement& judgement = admitted.judgement;
  const bool repeats = admitted.fate == Fate::confirmed || admitted.fate == Fate::forgotten;
  if (repeats && std::ranges::count(judgement.matches, memory.id, &Match::id) == 0) {
    judgement.matches.insert(judgement.matches.begin(), match_with(memory, index::Verdict::duplicate));
  }
  const index::Reason reason = memory.standing.reason;
  if (repeats || admitted.fate == Fate::blocked) {
    judgement.verdict = index::Verdict::duplicate;
  } else if (reason == index::Reason::contradicts || reason == index::Reason::contradicts_line) {
    judgement.verdict = index::Verdict::conflict;
  } else if (admitted.fate == Fate::active && judgement.verdict == index::Verdict::duplicate) {
    judgement.verdict = index::Verdict::fresh;  // it repeated only what waited, or a tombstone
  }
}

}  // namespace

std::string record(index::Database& db, const index::Vocabulary& vocabulary, const index::Project& project,
                   index::Candidate candidate, std::string id) {
  tidy(candidate, vocabulary);
  index::Transaction transaction(db);
  if (auto known = index::memory_with_wording(db, project, candidate.value)) {
    id = known->id;
    add_to_memory(db, std::move(*known), candidate);
  } else {
    if (id.empty()) id = index::memory_id(db, project, candidate.value);
    // A memory keeps its id when a person edits it. What it was learnt from is not learnt again.
    for (; index::find_memory(db, id); id = index::memory_id(db, project, join({id, candidate.value}, ""))) {
      if (candidate.evidence.turn != 0 && index::has_sighting(db, id, candidate.evidence)) return id;
    }
    index::Memory memory{.id = id, .project = project.id};
    take_wording(memory, candidate);
    index::save_wording(db, memory);
    index::add_sighting(db, id, candidate.evidence);
  }
  transaction.commit();
  return id;
}

Json to_json(const Admitted& admitted) {
  const index::Memory& memory = admitted.memory;
  return to_json(admitted.judgement)
      .set("id", memory.id)
      .set("fate", name_of(admitted.fate))
      .set("status", admitted.fate == Fate::blocked ? Json() : Json(name_of(memory.status())))
      .set("value", memory.value)
      .set("reason", memory.standing.explanation)
      .set("reason_code", name_of(memory.standing.reason));
}

std::vector<Admitted> admit(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
                            const std::vector<index::Candidate>& candidates) {
  index::Database& db = store.db();
  index::Transaction transaction(db);
  std::map<std::string, index::Status> before;
  for (const auto& memory : index::memories_with_global(db, location.project.id)) before[memory.id] = memory.status();
  std::vector<Admitted> results;
  std::optional<Gate> gate;
  for (const auto& candidate : candidates) {
    if (!gate) gate.emplace(store, vocabulary, location);
    // The sightings of one fact come together.
    const bool is_same = !results.empty() && (&candidate - 1)->value == candidate.value;
    results.push_back({.judgement = is_same ? results.back().judgement
                                            : gate->check(text::publishable_value(candidate.value), {},
                                                          {candidate.scope, candidate.paths}),
                       .memory = {.id = record(db, vocabulary, location.project, candidate)}});
  }
  settle(store, location.project.id);
  for (auto& admitted : results) {
    index::Memory& memory = admitted.memory;
    memory = index::find_memory(db, memory.id).value_or(memory);
    if (memory.standing.reason == index::Reason::repeats ||
        memory.standing.reason == index::Reason::repeats_forgotten) {
      memory = index::find_memory(db, memory.standing.other).value_or(memory);
    }
    const auto was = before.find(memory.id);
    admitted.fate = fate_of(memory, was == before.end() ? std::nullopt : std::optional(was->second));
    before[memory.id] = memory.status();
    memory.standing.explanation = index::explanation_in_words(db, memory.standing);
    align_verdict(admitted);
  }
  transaction.commit();
  return results;
}

}  // namespace cm::gate
