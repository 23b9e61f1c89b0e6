#include "stages/gate/admission.h"

#include <algorithm>

#include "base/error.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "stages/gate/label.h"
#include "stages/gate/standing.h"
#include "text/publishable.h"
#include "text/redact.h"

namespace cm::gate {
namespace {

// A date that has not come yet was taken from a wrong clock, and must not outrank all that is said until then.
bool is_later(Time stored, Time said) {
  const Time horizon = now() + 2 * one_day;
  return stored > said && (stored <= horizon || said > horizon);
}

bool is_given_by_hand(const index::Evidence& evidence) {
  return evidence.origin == index::Origin::person && evidence.source == index::from_command_line;
}

bool contradicts(const Judgement& judgement, const std::string& id) {
  return std::ranges::any_of(judgement.matches, [&](const Match& match) {
    return match.id == id && match.relation == index::Verdict::conflict;
  });
}

void tidy(index::Candidate& candidate, const index::Vocabulary& vocabulary) {
  candidate.value = text::publishable_value(candidate.value);
  if (candidate.value.empty()) fail("there is nothing to remember: the text is empty or private");
  candidate.key = text::publishable_key(candidate.key);
  if (candidate.key.empty()) candidate.key = text::publishable_key(label_statement(vocabulary, candidate.value).key);
  candidate.confidence = std::clamp(candidate.confidence, 0.0, 1.0);
  // A quote from a turn was redacted when the turn was read.
  if (candidate.evidence.turn == 0) candidate.evidence.quote = text::redact(to_valid_utf8(candidate.evidence.quote));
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

// A rule for some paths that is said again for others, or given by hand for the whole project, holds there too.
void widen(index::Memory& memory, const index::Candidate& candidate) {
  if (memory.paths.empty()) return;
  if (candidate.scope == index::Scope::project && is_given_by_hand(candidate.evidence)) {
    memory.scope = index::Scope::project;
    memory.paths.clear();
  }
  for (const auto& pattern : candidate.paths) {
    if (!contains(memory.paths, pattern)) memory.paths.push_back(pattern);
  }
}

// The gate can miss what is certain here: the same wording, in words that all count as noise.
void record_duplicate(Judgement& judgement, const index::Memory& twin) {
  judgement.verdict = index::Verdict::duplicate;
  if (std::ranges::any_of(judgement.matches, [&](const Match& match) { return match.id == twin.id; })) return;
  const MatchKind kind = twin.status == index::Status::active    ? MatchKind::memory
                         : twin.status == index::Status::pending ? MatchKind::pool_dup
                                                                 : MatchKind::forgotten;
  judgement.matches.insert(
      judgement.matches.begin(),
      {.kind = kind, .relation = index::Verdict::duplicate, .similarity = 1, .text = twin.value, .id = twin.id});
}

}  // namespace

const Match* instruction_match(const Judgement& judgement, index::Verdict relation) {
  const auto found = std::ranges::find_if(judgement.matches, [&](const Match& match) {
    return match.kind == MatchKind::instruction && match.relation == relation;
  });
  return found == judgement.matches.end() ? nullptr : &*found;
}

std::string objection_of(const Match& instruction) {
  return fmt::format("{} {}:{}", instruction.relation == index::Verdict::conflict ? "contradicts" : "already in",
                     instruction.file.string(), instruction.line);
}

Json to_json(const Admitted& admitted) {
  return to_json(admitted.judgement)
      .set("id", admitted.memory.id)
      .set("fate", name_of(admitted.fate))
      .set("status", admitted.fate == Fate::blocked ? Json() : Json(name_of(admitted.memory.status)))
      .set("value", admitted.memory.value)
      .set("reason", index::text_or_null(admitted.memory.reason));
}

Admission::Admission(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
                     const Strings& arriving)
    : store_(store),
      vocabulary_(vocabulary),
      location_(location),
      settings_(store.settings.for_project(location.checkout)),
      gate_(store, vocabulary, location, arriving) {}

Admitted Admission::admit(index::Candidate candidate, std::string id) {
  index::Database& db = store_.db();
  tidy(candidate, vocabulary_);
  Judgement judgement = gate_.check(candidate.value);
  if (id.empty()) id = index::memory_id(db, location_.project, candidate.value);
  // A memory keeps its id when a person edits it, even into its opposite.
  while (contradicts(judgement, id)) id = index::memory_id(db, location_.project, id.append(candidate.value));

  const std::optional<index::Memory> twin = stored_twin(candidate, judgement, id);
  index::Memory memory = twin.value_or(index::Memory{.id = id, .project = location_.project.id});
  if (!twin) take_wording(memory, candidate);
  const index::Status was = memory.status;

  const bool said_again = candidate.evidence.origin == index::Origin::person && is_firm(candidate) &&
                          (candidate.evidence.time > memory.decided || is_given_by_hand(candidate.evidence));
  if (was == index::Status::forgotten && !said_again) {
    record_duplicate(judgement, memory);
    if (id != memory.id) keep_for_review(id, candidate, judgement);
    return {Fate::forgotten, judgement, memory};
  }
  const Match* loaded = instruction_match(judgement, index::Verdict::duplicate);
  if (loaded != nullptr && was != index::Status::active && judgement.verdict == index::Verdict::duplicate) {
    keep_for_review(id, candidate, judgement);
    index::Memory words{.id = id, .project = location_.project.id, .reason = objection_of(*loaded)};
    take_wording(words, candidate);
    return {Fate::blocked, judgement, words};
  }

  index::Transaction transaction(db);
  strengthen(memory, candidate, index::evidence_of(db, memory.id));
  index::add_evidence(db, memory.id, candidate.evidence);
  Fate fate = place(memory, candidate, judgement);
  if (twin && memory.status == was && (was == index::Status::active || judgement.verdict != index::Verdict::conflict)) {
    fate = Fate::confirmed;
    record_duplicate(judgement, memory);
  } else if (fate == Fate::active && judgement.verdict == index::Verdict::duplicate) {
    judgement.verdict = index::Verdict::fresh;  // it repeated only itself, in the pool or as a tombstone
  }
  if (twin && id != memory.id && memory.value != candidate.value) keep_for_review(id, candidate, judgement);
  transaction.commit();
  return {fate, judgement, memory};
}

Judgement Admission::insist(index::Memory& memory, std::string reason) {
  Judgement judgement = gate_.check(memory.value, {.memory = memory.id});
  for (const auto& match : judgement.matches) {
    const bool displaced =
        match.relation == index::Verdict::conflict || (match.relation == index::Verdict::duplicate && memory.pinned);
    auto other = displaced ? index::find_memory(store_.db(), match.id) : std::nullopt;
    if (!other || other->pinned || other->project != memory.project || other->paths != memory.paths) continue;
    if (other->status != index::Status::active && other->status != index::Status::pending) continue;
    retire(*other, memory, match.relation == index::Verdict::conflict ? "contradicted by" : "repeated by");
  }
  memory.reviewed = true;
  memory.confidence = 1;
  memory.stated = now();
  memory.importance = memory_importance(memory, index::evidence_of(store_.db(), memory.id));
  index::change_status(store_.db(), memory, index::Status::active, std::move(reason));
  gate_.note(memory);
  return judgement;
}

// The memory that already says this: a published one before one in the pool, and that before a retired one.
std::optional<index::Memory> Admission::stored_twin(const index::Candidate& candidate, const Judgement& judgement,
                                                    const std::string& id) {
  std::optional<index::Memory> best = index::find_memory(store_.db(), id);
  const auto rank = [](const index::Memory& memory) {
    return memory.status == index::Status::active      ? 3
           : memory.status == index::Status::forgotten ? 2
                                                       : memory.status == index::Status::pending;
  };
  if (best && best->status != index::Status::superseded) return best;
  for (const auto& match : judgement.matches) {
    if (match.relation != index::Verdict::duplicate || contains(candidate.supersedes, match.id)) continue;
    auto other = index::find_memory(store_.db(), match.id);
    // Close to one memory and against another that is closer: it is a change, not a repeat.
    if (other && other->status == index::Status::active && judgement.verdict == index::Verdict::conflict) continue;
    if (other && (!best || rank(*other) > rank(*best))) best = std::move(other);
  }
  return best;
}

std::vector<index::Memory> Admission::rivals(const index::Memory& memory, const Judgement& judgement,
                                             const Strings& named) {
  Strings ids = named;
  for (const auto& match : judgement.matches) {
    if (match.relation == index::Verdict::conflict && !contains(ids, match.id)) ids.push_back(match.id);
  }
  std::vector<index::Memory> found;
  for (const auto& id : ids) {
    auto other = index::find_memory(store_.db(), id);
    if (!other || id == memory.id || (other->project != memory.project && other->scope != index::Scope::global))
      continue;
    // Each package of a monorepo may have its own way, which overturns nothing elsewhere.
    if (!memory.paths.empty() && other->paths != memory.paths) continue;
    if (other->status == index::Status::active || other->status == index::Status::pending)
      found.push_back(std::move(*other));
  }
  return found;
}

bool Admission::is_trusted(index::Origin origin) const {
  return origin != index::Origin::agent || settings_.flag("memory.trust_agents");
}

// Whether the candidate would be published on its own.
bool Admission::is_firm(const index::Candidate& candidate) const {
  return is_trusted(candidate.evidence.origin) && candidate.hold_reason.empty() &&
         candidate.confidence >= settings_.number("memory.publish_confidence");
}

void Admission::strengthen(index::Memory& memory, const index::Candidate& candidate,
                           const std::vector<index::Evidence>& earlier) const {
  const bool counts = is_trusted(candidate.evidence.origin) && candidate.hold_reason.empty();
  const bool was_trusted = std::ranges::any_of(earlier, [&](const auto& piece) { return is_trusted(piece.origin); });
  if (!earlier.empty() && !counts) return;
  // Words that no person stands behind lend neither their wording nor their confidence to words that one does.
  const bool is_news = candidate.evidence.time >= memory.decided || !memory.reason.starts_with(taken_out);
  const bool lifts_hold =
      memory.held && is_firm(candidate) && candidate.evidence.origin == index::Origin::person && is_news;
  const bool starts_over = memory.status != index::Status::active &&
                           (!was_trusted || lifts_hold || memory.status == index::Status::forgotten);
  const bool says_it_better = memory.status != index::Status::active && candidate.confidence > memory.confidence;
  if (starts_over || says_it_better ||
      (is_given_by_hand(candidate.evidence) && memory.status != index::Status::active)) {
    take_wording(memory, candidate);
    memory.pinned = memory.reviewed = false;
    memory.heading = memory.verbatim = "";
  }
  if (memory.scope == index::Scope::session) memory.scope = candidate.scope;
  if (is_firm(candidate) && candidate.evidence.origin == index::Origin::person) widen(memory, candidate);
  memory.confidence = starts_over ? candidate.confidence : confirmed_confidence(memory.confidence, earlier, candidate);
  memory.stated = std::max(memory.stated, candidate.evidence.time);
  if (lifts_hold) memory.held = false;
}

std::string Admission::reason_to_wait(const index::Memory& memory, const std::vector<index::Evidence>& evidence) const {
  if (std::ranges::none_of(evidence, [&](const auto& piece) { return is_trusted(piece.origin); })) {
    return "an agent wrote it, and no person has said it";
  }
  if (memory.confidence < settings_.number("memory.publish_confidence")) return "low confidence";
  // A repository's settings can turn it on, but not off.
  const bool reviews_all = settings_.flag("memory.require_review") || store_.settings.flag("memory.require_review");
  if (reviews_all && std::ranges::none_of(evidence, is_given_by_hand)) {
    return "memory.require_review is on";
  }
  return "";
}

// Gives the memory its status, retires what it replaces, and saves it.
Fate Admission::place(index::Memory& memory, const index::Candidate& candidate, const Judgement& judgement) {
  const std::vector<index::Evidence> evidence = index::evidence_of(store_.db(), memory.id);
  const bool is_new = memory.decided == 0;
  const bool is_retired = memory.status == index::Status::superseded || memory.status == index::Status::stale;
  memory.importance = std::max(is_new ? 1 : memory.importance, memory_importance(memory, evidence));
  const auto settle = [&](Fate fate, index::Status status, std::string reason) {
    set_status(memory, status, std::move(reason));
    return fate;
  };
  const auto successor = index::find_memory(store_.db(), memory.superseded_by);
  const Time retired_as_of = successor ? successor->stated : memory.decided;
  if (memory.status == index::Status::active || memory.held || (is_retired && memory.stated < retired_as_of) ||
      (!is_new && !candidate.hold_reason.empty())) {
    return settle(is_retired ? Fate::outdated : Fate::pending, memory.status, memory.reason);
  }

  std::string hold = candidate.hold_reason;
  std::string wait = reason_to_wait(memory, evidence);
  if (const Match* line = instruction_match(judgement, index::Verdict::conflict)) hold = objection_of(*line);
  Strings named = candidate.supersedes;
  if (successor && !successor->pinned) named.push_back(successor->id);
  std::vector<index::Memory> others = rivals(memory, judgement, named);
  for (const auto& other : others) {
    if (other.status != index::Status::active) continue;
    if (is_later(other.stated, memory.stated)) {
      retire(memory, other, "contradicted by the newer");
      return Fate::outdated;
    }
    const std::string objection = fmt::format("contradicts {}: {}", other.id, other.value);
    const bool outranks = other.pinned || other.project != memory.project ||
                          (memory.scope == index::Scope::session && other.scope != index::Scope::session);
    if (outranks) hold = objection;
    // Only firm words of a person overturn a person's words.
    const bool is_persons =
        other.reviewed || has_origin(index::evidence_of(store_.db(), other.id), index::Origin::person);
    const bool too_weak =
        (!is_firm(candidate) && is_retired) || (is_persons && candidate.evidence.origin != index::Origin::person);
    if (too_weak || !wait.empty()) wait = objection;
  }
  memory.held = !hold.empty();
  if (memory.held || !wait.empty()) return settle(Fate::pending, index::Status::pending, memory.held ? hold : wait);
  for (auto& other : others) {
    if (!is_later(other.stated, memory.stated)) retire(other, memory, "contradicted by the newer");
  }
  return settle(Fate::active, index::Status::active, "");
}

void Admission::set_status(index::Memory& memory, index::Status status, std::string reason) {
  if (memory.decided != 0 && memory.status == status && memory.reason == reason) {
    index::save_memory(store_.db(), memory);
  } else {
    index::change_status(store_.db(), memory, status, std::move(reason));
  }
  gate_.note(memory);
}

void Admission::retire(index::Memory& memory, const index::Memory& successor, std::string_view how) {
  memory.superseded_by = successor.id;
  set_status(memory, index::Status::superseded, fmt::format("{} {}", how, successor.id));
}

void Admission::keep_for_review(const std::string& id, const index::Candidate& candidate, const Judgement& judgement) {
  index::add_blocked(store_.db(), {id, location_.project.id, candidate, to_json(judgement)["conflicts"], now()});
}

}  // namespace cm::gate
