// Keeps memories of scope `team` in step with a file in the repository.
#pragma once

#include <vector>

#include "index/projects.h"
#include "index/runs.h"
#include "stages/publish/policy.h"

namespace cm::publish {

Path team_file_of(const index::Location& location);

// Sends new lines through the gate and retires the memories of lines that have gone. Gives notes for the user.
// With no team file this costs one lookup.
Strings read_team_file(index::Store& store, const index::Location& location);

// Adds our team memories and retires the lines of forgotten or replaced ones; any other line stays. Call
// read_team_file first. The changes are logged under the living Run and, unless the store only rehearses, written.
std::vector<index::FileChange> write_team_file(index::Store& store, const index::Location& location, Policy& policy);

// Adds to `chosen`, pinned and as they are written, the lines of the block in `file` that the team file has too. What
// one person's store holds back, words differently or finds less important is no reason to change a shared file.
void keep_shared_lines(index::Store& store, const index::Location& location, const Path& file,
                       std::vector<index::Memory>& chosen);

}  // namespace cm::publish
