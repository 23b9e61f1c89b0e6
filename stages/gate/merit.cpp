#include "stages/gate/merit.h"

#include <algorithm>
#include <set>

#include "index/recall_memories.h"

namespace cm::gate {
namespace {

using index::Deed;
using index::Grade;
using index::Reason;

// A date that has not come yet was taken from a wrong clock, and must not outrank all that is said until then.
Time believable_time(const index::Evidence& sighting, const Case& known, const Circumstances& circumstances) {
  const bool is_ahead = sighting.time > circumstances.now + 2 * one_day && sighting.grade != Grade::given;
  return is_ahead ? known.memory.added : sighting.time;
}

// The rows of the table for a person's words.
std::optional<Reason> reason_by_words(const index::Evidence& sighting) {
  if (sighting.origin != index::Origin::person) return std::nullopt;
  switch (sighting.grade) {
    case Grade::given:
      return Reason::remembered;
    case Grade::team:
      return Reason::shared;
    case Grade::order:
      return Reason::ordered;
    case Grade::sure:
      return Reason::verified;
    default:
      return std::nullopt;
  }
}

// The rows for what nobody said.
std::optional<Reason> reason_by_outcome(const Case& known, const Circumstances& circumstances) {
  std::set<std::string_view> fixed_in;
  for (const auto& sighting : known.sightings) {
    if (sighting.grade == Grade::fix) fixed_in.insert(sighting.source);
  }
  const auto count = [&](Grade grade) { return std::ranges::count(known.sightings, grade, &index::Evidence::grade); };
  if (fixed_in.size() >= 2 || count(Grade::works) >= 2) return Reason::works;
  if (circumstances.trusts_agents && count(Grade::noted) > 0) return Reason::trusted;
  return std::nullopt;
}

void explain_wait(const Case& known, Merit& merit) {
  const auto all_from = [&](index::Origin origin) {
    return std::ranges::all_of(known.sightings, [&](const auto& sighting) { return sighting.origin == origin; });
  };
  for (const auto& sighting : known.sightings) {
    if (!sighting.doubt.empty()) merit.detail = sighting.doubt;
  }
  if (known.sightings.empty()) {
    merit.reason = Reason::passed_over;
  } else if (merit.retracted >= merit.latest && merit.retracted != 0) {
    merit.reason = Reason::only_retracted;
  } else if (merit.detail.empty() && all_from(index::Origin::agent)) {
    merit.reason = Reason::by_agent;
  } else if (merit.detail.empty() && all_from(index::Origin::script)) {
    merit.reason = Reason::by_script;
  }
}

Merit merit_by_sightings(const Case& known, const Circumstances& circumstances) {
  Merit merit;
  Time first_seen = 0;
  for (const auto& sighting : known.sightings) {
    const Time time = believable_time(sighting, known, circumstances);
    if (sighting.grade == Grade::retraction) {
      if (sighting.origin == index::Origin::person) merit.retracted = std::max(merit.retracted, time);
      continue;
    }
    merit.latest = std::max(merit.latest, time);
    first_seen = first_seen == 0 ? time : std::min(first_seen, time);
    const auto reason = reason_by_words(sighting);
    if (!reason) continue;
    merit.first = merit.backing == Backing::words ? std::min(merit.first, time) : time;
    merit.backing = Backing::words;
    merit.reason = std::min(merit.reason, *reason);
    merit.said = std::max(merit.said, time);
  }
  if (merit.backing == Backing::words) return merit;
  merit.first = first_seen;
  if (const auto reason = reason_by_outcome(known, circumstances)) {
    merit.backing = Backing::outcome;
    merit.reason = *reason;
  } else {
    explain_wait(known, merit);
  }
  return merit;
}

Reason reason_after(Deed deed) {
  switch (deed) {
    case Deed::reword:
      return Reason::unsure;
    case Deed::take_out:
      return Reason::taken_out;
    case Deed::undo:
      return Reason::undone;
    case Deed::replace:
      return Reason::replaced;
    case Deed::reject:
      return Reason::rejected;
    case Deed::erase:
      return Reason::deleted;
    case Deed::leave_team:
      return Reason::left_team;
    case Deed::purge:
      return Reason::purged;
    default:
      return Reason::forgotten;
  }
}

// The last decision stands, but one that put a memory away yields to a person who says it again.
void apply_decisions(const Case& known, Merit& merit) {
  const index::Decision* last = nullptr;
  Time accepted = 0;
  for (const auto& decision : known.decisions) {
    if (decision.deed == Deed::dismiss) continue;
    if (publishes(decision.deed)) accepted = decision.time;
    merit.pinned = decision.deed == Deed::write || (merit.pinned && publishes(decision.deed));
    merit.beside.insert(merit.beside.end(), decision.beside.begin(), decision.beside.end());
    last = &decision;
  }
  if (last == nullptr) return;
  if (publishes(last->deed)) {
    merit.reason = merit.pinned ? Reason::written : Reason::accepted;
    merit.detail = last->deed == Deed::write ? last->detail : "";
    merit.backing = Backing::decision;
    merit.first = last->time;
    merit.said = std::max(merit.said, last->time);
    merit.latest = std::max(merit.latest, last->time);
  } else if (merit.said <= last->time) {
    merit.reason = reason_after(last->deed);
    merit.detail = last->detail;
    merit.barred = last->time;
    // It stood as the person's word, so the rule that it ended does not come back.
    if (accepted != 0) {
      merit.backing = Backing::words;
      merit.said = std::max(merit.said, accepted);
    }
  }
}

// What would be published waits all the same.
void apply_caution(const Case& known, const Circumstances& circumstances, Merit& merit) {
  if (!merit.is(index::Status::active) || merit.backing == Backing::decision) return;
  const auto is_seen_as = [&](Grade grade) {
    return std::ranges::find(known.sightings, grade, &index::Evidence::grade) != known.sightings.end();
  };
  if (merit.reason == Reason::shared && !circumstances.trusts_team) {
    merit.reason = Reason::untrusted_team;
  } else if (known.is_sensitive && !is_seen_as(Grade::team)) {
    merit.reason = Reason::sensitive;
  } else if (circumstances.requires_review && merit.reason != Reason::remembered) {
    merit.reason = Reason::needs_review;
  } else {
    return;
  }
  merit.backing = Backing::nobody;
}

void apply_age(const Case& known, const Circumstances& circumstances, Merit& merit) {
  constexpr Time fades_after = 120 * one_day;
  if (!merit.is(index::Status::active) && !merit.is(index::Status::pending)) return;
  if (known.memory.scope == index::Scope::session && circumstances.now - merit.latest > index::session_memory_life) {
    merit.reason = Reason::session_over;
    return;
  }
  for (const auto& absence : known.absences) {
    const bool kept_knowingly = merit.backing == Backing::decision && (merit.pinned || merit.first > absence.time);
    if (absence.reason == Reason::name_deleted && (kept_knowingly || !merit.is(index::Status::active))) continue;
    merit.reason = absence.reason;
    merit.detail = absence.name;
    return;
  }
  // A rule that a person stated never fades: being obeyed leaves no trace. Counting from `added` too gives them time
  // to review what a backfill has just found in old history.
  const Time last_sign = std::max({merit.latest, merit.barred, known.memory.added, known.last_used});
  if (merit.said == 0 && circumstances.newest_conversation - last_sign > fades_after) {
    merit.reason = Reason::faded;
    merit.detail = count_of(fades_after / one_day, "day");
  }
}

Merit stored_merit(const index::Memory& memory) {
  const index::Standing& standing = memory.standing;
  const bool is_active = standing.status() == index::Status::active;
  return {.reason = standing.reason,
          .backing = is_active ? Backing::decision : Backing::nobody,
          .said = standing.stated,
          .latest = standing.stated,
          .barred = standing.status() == index::Status::forgotten ? memory.decided : 0};
}

}  // namespace

Merit merit_of(const Case& known, const Circumstances& circumstances) {
  if (known.is_foreign) return stored_merit(known.memory);
  Merit merit = merit_by_sightings(known, circumstances);
  apply_decisions(known, merit);
  // Every clone must find the same of two team lines to be the older.
  const auto line = std::ranges::find(known.sightings, Grade::team, &index::Evidence::grade);
  if (line != known.sightings.end() && known.memory.scope == index::Scope::team) merit.first = line->time;
  apply_caution(known, circumstances, merit);
  apply_age(known, circumstances, merit);
  return merit;
}

}  // namespace cm::gate
