// Requests that a person keeps making: those that a model found, and those that the person has dealt with.
#pragma once

#include <string>
#include <vector>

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

}  // namespace cm::index
