// Gives entries their concepts, by weighing what the person typed in each source against the rest of its project.
#pragma once

#include "index/database.h"

namespace cm::rules {

// For each project whose entries have changed. It also settles which entries are novel and which redundant. The result
// depends on what is stored, and not on the order in which it came.
void weigh_subjects(index::Database& db);

}  // namespace cm::rules
