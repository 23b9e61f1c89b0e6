// Brings the instruction files in step with the store, and the store with what a person did to them.
#pragma once

#include <optional>
#include <vector>

#include "index/projects.h"
#include "index/runs.h"

namespace cm::publish {

// What to do with a tracked file of which the default branch has a newer version.
enum class OldBranch { leave, rewrite };

struct Publication {
  Path target;
  std::string why;  // that file was chosen
  std::int64_t lines = 0;
  std::int64_t left_out = 0;  // over the budget
  std::vector<index::FileChange> changes;
  Strings notes;
  std::string skipped;  // why this is no time to write
  std::string error;    // why a file was left alone; the others may have been written

  // Why the files may not show what the store holds; empty if they do.
  const std::string& problem() const { return error.empty() ? skipped : error; }
};

// Takes a person's edits into the store and writes nothing. Call it before learning anything, so that the gate knows
// what they have deleted. Damaged files are left for publish() to report. Returns lines for people.
Strings absorb_all_edits(index::Store& store, const std::optional<index::Location>& selection);

// For the selected checkout if it is enrolled, or for all that are, and for the user's global file.
// Changes are logged under the living Run. Call it outside any transaction. A rehearsal gives the changes unwritten.
std::vector<Publication> publish(index::Store& store, const std::optional<index::Location>& selection,
                                 OldBranch old_branch = OldBranch::leave);

// The lines that the next publish() would take out of a checkout's block, or out of the global one, for want of room,
// and `newcomer` if it would find none. It writes no file, so it may be called inside a transaction.
std::vector<index::Memory> crowded_out(index::Store& store, const std::optional<index::Location>& place,
                                       std::string_view newcomer);

// Why the last attempt to publish failed, by checkout. A scheduled run has nobody to tell.
std::vector<std::pair<Path, std::string>> publishing_errors(index::Database& db);

}  // namespace cm::publish
