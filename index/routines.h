// Requests that a person keeps making: those that a model found, and those that the person has dealt with.
#pragma once

#include <string>
#include <vector>

#include <set>
#include "index/database.h"

namespace cm::index {

struct Routine {
  std::string id;
  RowId project = 0;
  std::string name;  // a few words
  std::string text;  // the request, worded to stand alone
  std::vector<Evidence> evidence;
};

// Gives the id, which is made from the project and the name for a new one. A known id or name keeps its wording and
// gains the evidence. Of each piece the `turn` and the `quote` count: the rest is read from the stored turn.
// Deleting any of those turns deletes the routine.
std::string save_model_routine(Database& db, const Routine& routine);
// Oldest first, as is the evidence of each. Those that a person has closed too.
std::vector<Routine> model_routines(Database& db, RowId project);

// The latest that a person typed and no model has read, oldest first, each quoted whole. Long ones are left out.
std::vector<Evidence> prompts_unread_by_model(Database& db, RowId project, std::int64_t most);
// The command lines that ended well between a request and the next prompt, in order.
Strings successful_commands_after(Database& db, const Evidence& request);

// One that a person dismissed or saved as a skill. None of its text is kept.
struct ClosedRoutine {
  std::string id;
  std::set<RowId> turns;
};

// Logged under the living Run.
void close_routine(Database& db, const Routine& routine);
std::vector<ClosedRoutine> closed_routines(Database& db, RowId project);

}  // namespace cm::index
