#pragma once

#include "index/projects.h"
#include "index/vocabulary.h"

namespace cm::consolidate {

// Among a project's active memories, merges those that say the same and lets the newer of two that conflict win. A
// model, if there is one, is asked about pairs that are close but unclear. What a person pinned or accepted stays.
void merge_memories(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location);

// Supersedes the memories of any project that say what this global one says.
void retire_copies_of(index::Store& store, const index::Memory& global);

}  // namespace cm::consolidate
