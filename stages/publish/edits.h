// What is inside the markers is the truth: takes a person's changes to a block into the store.
#pragma once

#include <optional>

#include "index/projects.h"
#include "stages/publish/snapshot.h"

namespace cm::publish {

// What kind of memories a file is for. A line typed into it becomes one of that kind.
struct Audience {
  index::Scope scope = index::Scope::project;
  Strings paths;
};

// Adopts, forgets or pools what differs between the snapshot and the block `found` in its file, as a run of its own,
// and stores the snapshot as it now is. Returns a line for people about each change.
Strings absorb_edits(index::Store& store, const index::Location& location, const Audience& audience, Snapshot& snapshot,
                     const std::optional<text::Block>& found);

// Gives each item the id of the memory that it stands for, if the store knows one.
void identify_items(index::Database& db, index::RowId project, text::Block& block);

}  // namespace cm::publish
