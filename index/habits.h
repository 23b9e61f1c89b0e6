// The words that a project's prompts keep using, such as its own name. Hooks take them for no sign of a subject.
#pragma once

#include "index/database.h"

namespace cm {

// From the project's latest conversations. habits_of() in recall_memories.h reads them.
void learn_habits(Database& db, RowId project);

}  // namespace cm
