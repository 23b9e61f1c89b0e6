#include "stages/gate/settle.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/hash.h"
#include "base/job_queue.h"
#include "index/memories.h"
#include "index/model_ledger.h"
#include "index/sources.h"
#include "index/usage.h"
#include "stages/gate/claim.h"
#include "stages/gate/gate.h"
#include "stages/gate/merit.h"
#include "stages/gate/purposes.h"
#include "text/cues.h"
#include "text/quote.h"
#include "text/redact.h"
#include "text/sensitive.h"

namespace cm::gate {
namespace {

constexpr double loose_likeness = 0.6;

Circumstances circumstances_of(index::Store& store, const index::Location& location) {
  const Settings settings = store.settings.for_project(location.checkout);
  return {.now = now(),
          .newest_conversation = std::min(index::newest_source_time(store.db(), location.project.id), now()),
          .trusts_agents = settings.flag("memory.trust_agents"),
          .trusts_team = settings.flag("team.trust"),
          .requires_review = settings.flag("memory.require_review")};
}

// Once a model has read a turn, the rules' guesses about it no longer count, nor does an order that it has reworded.
void defer_to_model(index::Database& db, std::vector<Case>& cases) {
  std::multimap<index::RowId, std::string> reworded;
  for (const auto& known : cases) {
    for (const auto& seen : known.sightings) {
      if (seen.grade == index::Grade::sure) reworded.emplace(seen.turn, seen.quote);
    }
  }
  std::map<std::string, index::RowId> read_to;
  const auto is_outranked = [&](const index::Evidence& seen) {
    if (seen.turn == 0 || seen.origin == index::Origin::observed || seen.origin == index::Origin::agent) return false;
    if (seen.grade == index::Grade::order) {
      const auto [first, last] = reworded.equal_range(seen.turn);
      return std::any_of(first, last, [&](const auto& theirs) {
        return text::find_quote(seen.quote, theirs.second) || text::find_quote(theirs.second, seen.quote);
      });
    }
    if (seen.grade != index::Grade::guess) return false;
    const auto [place, is_new] = read_to.try_emplace(seen.source);
    if (is_new) place->second = index::model_progress(db, seen.source).read_to;
    return seen.turn <= place->second;
  };
  for (auto& known : cases) std::erase_if(known.sightings, is_outranked);
}

std::vector<Case> cases_of(index::Database& db, index::RowId project) {
  const auto still = db.hold_still();
  std::vector<Case> cases;
  for (auto& memory : index::list_memories(db, project)) {
    const index::Usage usage = index::usage_of(db, memory.id);
    cases.push_back({.sightings = index::sightings_of(db, memory.id),
                     .decisions = index::decisions_of(db, memory.id),
                     .absences = index::absences_of(db, memory.id),
                     .uses = usage.hits + usage.pulls,
                     .last_used = usage.last});
    cases.back().memory = std::move(memory);
  }
  if (cases.empty()) return cases;
  defer_to_model(db, cases);
  for (auto& memory : index::global_memories(db)) {
    if (memory.project != project) cases.push_back({.memory = std::move(memory), .is_foreign = true});
  }
  return cases;
}

// Differs whenever settling again could give another result.
std::string fingerprint_of(const std::vector<Case>& cases, const Circumstances& circumstances, std::string text) {
  for (const auto& known : cases) {
    const index::Memory& memory = known.memory;
    const Merit merit = merit_of(known, circumstances);
    text += fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {}\n", memory.id, memory.value, name_of(memory.scope),
                        join(memory.paths, " "), name_of(memory.standing.reason), name_of(merit.reason), merit.detail,
                        merit.first, merit.latest, merit.barred, merit.retracted, known.decisions.size(), known.uses);
    for (const auto& seen : known.sightings) {
      text += fmt::format("{} {} {} {} {}\n", seen.turn, name_of(seen.grade), seen.confidence,
                          join(seen.supersedes, " "), seen.contradicts);
    }
  }
  return hash_hex(text);
}

index::InstructionLine line_of(const Match& match) {
  return {match.file, match.line, text::redact(match.text)};
}

std::optional<Objection> objection_to(const Case& known, Gate& gate, const index::Location& location) {
  for (const auto& seen : known.sightings) {
    if (seen.contradicts.empty()) continue;
    for (const auto& match : gate.check_instructions(seen.contradicts, {.paths = known.memory.paths}).matches) {
      if (line_of(match).text == seen.contradicts) return Objection{index::Reason::contradicts_line, line_of(match)};
    }
  }
  const Judgement judgement = gate.check_instructions(known.memory);
  const Match* match = judgement.allows() ? nullptr : instruction_match(judgement, judgement.verdict);
  // One project's file has no say in a memory of all projects: publishing only keeps it out of that project's block.
  if (match == nullptr || (known.memory.scope == index::Scope::global && is_within(match->file, location.checkout))) {
    return std::nullopt;
  }
  const bool is_conflict = judgement.verdict == index::Verdict::conflict;
  // A mere guess at a clash with a mere guess is noise, unless the person said that something has changed.
  const auto is_mere_guess = [](const index::Evidence& seen) {
    return seen.grade == index::Grade::guess && seen.turn != 0 && !text::has_cue("announces_change", seen.quote);
  };
  if (match->tie == Tie::differs && !known.sightings.empty() && std::ranges::all_of(known.sightings, is_mere_guess))
    return std::nullopt;
  // The model had that line before it and took this for news, so where the gate is not sure either, a person looks.
  if (match->tie == Tie::resembles && match->similarity < loose_likeness &&
      std::ranges::count(known.sightings, index::Grade::sure, &index::Evidence::grade) > 0) {
    return Objection{index::Reason::resembles, line_of(*match)};
  }
  return Objection{is_conflict ? index::Reason::contradicts_line : index::Reason::repeats_line, line_of(*match)};
}

// All that is published of it. A key that only repeats a word of the value would read as "password: …".
bool may_give_away(const index::Memory& memory) {
  const bool key_adds = !contains(ascii_lower(memory.value), ascii_lower(memory.key));
  return text::may_be_sensitive(key_adds ? memory.key + ": " + memory.value : memory.value) ||
         std::ranges::any_of(memory.paths, text::may_be_sensitive);
}

bool has_worked(const Case& known) {
  return !known.sightings.empty() && std::ranges::all_of(known.sightings, [](const index::Evidence& seen) {
    return seen.grade == index::Grade::works;
  });
}

bool orders_a_command(const Case& known) {
  const std::string& value = known.memory.value;
  return known.memory.paths.empty() && purpose_of_command(command_named_in(value)) != nullptr &&
         !text::has_cue("negation", value) && !text::has_cue("qualifying", value);
}

// `npm test` shares no word with "Use pnpm", so the gate is asked about the command's program too.
void check_program(Case& known, const std::map<std::string, size_t>& place_of, Gate& gate) {
  const std::string choice = fmt::format("Use {}.", program_named_in(known.memory.value));
  for (const auto& match : gate.ties_of(choice, known.memory.id)) {
    if (match.tie == Tie::opposes) known.links.push_back({place_of.at(match.id), Tie::differs});
  }
  if (known.objection) return;
  const Judgement judgement = gate.check_instructions(choice);
  if (const Match* match = instruction_match(judgement, index::Verdict::conflict))
    known.objection = {index::Reason::contradicts_line, line_of(*match)};
}

// Changes only that case. Returns false if it is not in the running.
bool examine(Case& known, const std::map<std::string, size_t>& place_of, const Circumstances& circumstances, Gate& gate,
             const index::Location& location) {
  const Merit merit = merit_of(known, circumstances);
  if (known.is_foreign) return false;
  for (const auto& seen : known.sightings) {
    for (const auto& id : seen.supersedes) {
      const Tie tie = seen.grade == index::Grade::sure ? Tie::opposes : Tie::differs;
      if (place_of.contains(id)) known.links.push_back({place_of.at(id), tie});
    }
  }
  if (merit.reason == index::Reason::passed_over || merit.reason == index::Reason::faded) return false;
  const std::vector<Link> claimed = known.links;
  for (const auto& match : gate.ties_of(known.memory.value, known.memory.id)) {
    const size_t other = place_of.at(match.id);
    if (std::ranges::count(claimed, other, &Link::other) == 0) known.links.push_back({other, match.tie});
  }
  known.is_sensitive = may_give_away(known.memory);
  known.purpose = purpose_of(known);
  known.objection = objection_to(known, gate, location);
  if (has_worked(known) || orders_a_command(known)) check_program(known, place_of, gate);
  return true;
}

void consult_gate(std::vector<Case>& cases, const Circumstances& circumstances, Gate& gate,
                  const index::Location& location) {
  constexpr size_t worth_threads = 32;
  std::map<std::string, size_t> place_of;
  for (const auto& known : cases) place_of.emplace(known.memory.id, place_of.size());
  JobQueue<bool> jobs;
  if (cases.size() >= worth_threads && gate.open_to_threads()) {
    for (auto& known : cases) jobs.add([&] { return examine(known, place_of, circumstances, gate, location); });
  }
  std::optional<std::map<std::string, index::InstructionLine>> served;
  for (auto& known : cases) {
    if (!(jobs.empty() ? examine(known, place_of, circumstances, gate, location) : jobs.take())) continue;
    if (known.objection && known.objection->reason == index::Reason::repeats_line) continue;
    if (!has_worked(known)) continue;
    // An agent's habit overturns no line, so there is nothing to decide.
    if (known.objection) known.objection->reason = index::Reason::purpose_served;
    if (!served) served = purposes_served(gate.instruction_lines());
    if (const auto line = served->find(known.purpose); line != served->end()) {
      known.objection = {index::Reason::purpose_served, line->second};
    }
  }
}

bool deserves_a_note(const index::Standing& was, const index::Standing& is) {
  if (was.status() != index::Status::active) return false;
  return is.reason == index::Reason::repeats_line ||
         (is.status() == index::Status::pending && is.reason != index::Reason::taken_out &&
          is.reason != index::Reason::undone);
}

}  // namespace

Strings settle(index::Store& store, index::RowId project, const Strings& also_ours) {
  LazyReader reader(store.db());
  return settle(store, reader, project, also_ours);
}

Strings settle(index::Store& store, LazyReader& reader, index::RowId project, const Strings& also_ours) {
  index::Database& db = store.db();
  std::vector<Case> cases = cases_of(db, project);
  const auto found = index::find_project(db, project);
  if (cases.empty() || !found) return {};
  const index::Location location = index::working_location(db, *found);
  const Circumstances circumstances = circumstances_of(store, location);
  const std::string state = fmt::format("settled:{}", project);
  const std::string surroundings = gate_inputs(store, location);
  if (index::load_state(db, state).text() == fingerprint_of(cases, circumstances, surroundings)) return {};

  reader.get();  // the gate shares it
  Gate gate(store, reader.vocabulary, location, also_ours);
  consult_gate(cases, circumstances, gate, location);
  const std::vector<index::Standing> standings = standings_of(cases, circumstances);
  Strings notes;
  index::Transaction transaction(db);
  for (size_t one = 0; one < cases.size(); ++one) {
    index::Memory& memory = cases[one].memory;
    const index::Standing& standing = standings[one];
    if (deserves_a_note(memory.standing, standing)) {
      const bool waits = standing.status() == index::Status::pending;
      notes.push_back(fmt::format("Taken out{}, {}: {}", waits ? " to wait in `cm review`" : "", standing.explanation,
                                  memory.value));
    }
    index::save_standing(db, memory.id, standing);
    memory.standing = standing;
    cases[one].is_sensitive = false;  // as the next look will find it, before it asks the gate
  }
  index::save_state(db, state, fingerprint_of(cases, circumstances, surroundings));
  transaction.commit();
  return notes;
}

void decide(index::Store& store, index::RowId project, std::vector<index::Decision> decisions) {
  if (decisions.empty()) return;
  index::Database& db = store.db();
  const index::Vocabulary vocabulary(db);
  Gate gate(store, vocabulary, index::working_location(db, project));
  std::vector<index::Memory> published = index::memories_with_global(db, project);
  std::erase_if(published, [&](const index::Memory& memory) {
    return !memory.is_active() || std::ranges::count(decisions, memory.id, &index::Decision::memory) > 0;
  });
  std::multimap<std::string, std::string> near;  // a memory's id, and that of a published one
  for (const auto& memory : published) {
    for (const auto& match : gate.ties_of(memory.value, memory.id)) near.emplace(match.id, memory.id);
  }
  index::Transaction transaction(db);
  for (auto& decision : decisions) {
    const auto memory = index::find_memory(db, decision.memory);
    if (!memory) continue;
    // Whatever the clock has done, it comes after all that it decides on.
    const std::vector<index::Decision> earlier = index::decisions_of(db, memory->id);
    decision.time = std::max(now(), memory->standing.stated);
    for (const auto& absence : index::absences_of(db, memory->id)) {
      if (publishes(decision.deed)) decision.time = std::max(decision.time, absence.time + 1);
    }
    if (!earlier.empty()) decision.time = std::max(decision.time, earlier.back().time + 1);
    if (decision.deed != index::Deed::write && decision.deed != index::Deed::reword) {
      for (const auto& match : gate.ties_of(memory->value, memory->id)) {
        if (std::ranges::count(published, match.id, &index::Memory::id) > 0) decision.beside.push_back(match.id);
      }
      for (auto [one, end] = near.equal_range(memory->id); one != end; ++one) {
        if (!contains(decision.beside, one->second)) decision.beside.push_back(one->second);
      }
    }
    index::add_decision(db, decision);
  }
  settle(store, project);
  transaction.commit();
}

}  // namespace cm::gate
