// A git merge driver for instruction files, so that two clones can both add lines to the block.
#pragma once

#include "index/projects.h"

namespace cm::publish {

// Merges the blocks as sets of lines and leaves the rest to git. The result replaces `ours`. Returns whether it is
// free of conflicts.
bool merge_instruction_files(const Path& base, const Path& ours, const Path& theirs);

// In the clone's own .git/config and .git/info/attributes. Neither does anything outside a repository.
void register_merge_drivers(const index::Location& location);
void unregister_merge_drivers(const index::Location& location);

}  // namespace cm::publish
