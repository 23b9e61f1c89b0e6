// Why a memory has its status, and what a person can do about it. docs/commands.md lists the values.
#pragma once

#include <array>
#include <string>

#include "base/clock.h"
#include "base/files.h"
#include "base/names.h"

namespace cm::index {

// A blocked memory is a wording that adds nothing. It is kept so that a person can overrule the gate.
enum class Status { active, pending, superseded, stale, forgotten, blocked };
constexpr auto names_of(Status /*tag*/) {
  return std::to_array<std::string_view>({"active", "pending", "superseded", "stale", "forgotten", "blocked"});
}

// In runs by status, which status_of() relies on.
enum class Reason {
  written,
  accepted,
  questioned,
  remembered,
  shared,
  ordered,
  verified,
  works,
  trusted,

  unsure,
  by_agent,
  by_script,
  sensitive,
  needs_review,
  untrusted_team,
  taken_out,
  undone,
  retracted,
  contradicts_line,
  contradicts,
  resembles,

  replaced,

  session_over,
  faded,
  name_deleted,
  off_branch,
  passed_over,

  rejected,
  forgotten,
  deleted,
  left_team,
  purged,

  repeats_line,
  repeats,
  repeats_forgotten,
  purpose_served,
  only_retracted,
};
constexpr auto names_of(Reason /*tag*/) {
  return std::to_array<std::string_view>({"written",       "accepted",     "questioned",        "remembered",
                                          "shared",        "ordered",      "verified",          "works",
                                          "trusted",       "unsure",       "by_agent",          "by_script",
                                          "sensitive",     "needs_review", "untrusted_team",    "taken_out",
                                          "undone",        "retracted",    "contradicts_line",  "contradicts",
                                          "resembles",     "replaced",     "session_over",      "faded",
                                          "name_deleted",  "off_branch",   "passed_over",       "rejected",
                                          "forgotten",     "deleted",      "left_team",         "purged",
                                          "repeats_line",  "repeats",      "repeats_forgotten", "purpose_served",
                                          "only_retracted"});
}

constexpr Status status_of(Reason reason) {
  if (reason < Reason::unsure) return Status::active;
  if (reason < Reason::replaced) return Status::pending;
  if (reason == Reason::replaced) return Status::superseded;
  if (reason < Reason::rejected) return Status::stale;
  return reason < Reason::repeats_line ? Status::forgotten : Status::blocked;
}

struct InstructionLine {
  Path file;  // empty for none
  std::int64_t line = 0;
  std::string text;
};

// Only stages/gate/standing.h computes one. The store keeps the latest, so that readers need not.
struct Standing {
  Reason reason = Reason::unsure;
  std::string explanation;      // the reason, for people only
  std::string other;            // the id of the memory that it repeats, contradicts or was replaced by
  InstructionLine instruction;  // the line that it repeats or contradicts
  double confidence = 0;
  int importance = 5;
  bool reviewed = false;  // a person accepted or wrote it, so no guess takes it away
  bool pinned = false;    // a person wrote its line: never reworded or left out
  Time stated = 0;        // its newest sighting or acceptance

  Status status() const { return status_of(reason); }
};

enum class Deed {
  accept,
  edit,
  write,  // added, edited or moved its line in the block
  promote,
  restore,  // undid the run that took it away

  reword,  // edited it into a clash with a published line
  take_out,
  undo,
  replace,  // accepted another in its place
  reject,
  forget,
  erase,  // deleted its line from the block
  leave_team,
  purge,

  dismiss,  // wants no more of a question about it; changes no standing
};
constexpr auto names_of(Deed /*tag*/) {
  return std::to_array<std::string_view>({"accept", "edit", "write", "promote", "restore", "reword", "take_out", "undo",
                                          "replace", "reject", "forget", "erase", "leave_team", "purge", "dismiss"});
}
constexpr bool publishes(Deed deed) {
  return deed <= Deed::restore;
}

// What a person did to a memory. It never changes; undo withdraws it.
struct Decision {
  std::string memory;
  Deed deed = Deed::accept;
  Time time = 0;
  std::string detail;  // a file's name, a run's number or, for `replace`, the successor's id
  Strings beside;      // ids of the close lines that stood published at the time, which it must leave alone
};

// What the repository no longer has of that which a memory rests on.
struct Absence {
  std::string memory;
  Reason reason = Reason::name_deleted;  // or off_branch
  std::string name;
  Time time = 0;
};

}  // namespace cm::index
