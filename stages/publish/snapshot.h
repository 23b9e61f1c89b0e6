// The block of each file as we last saw it, to tell what has changed since.
#pragma once

#include <optional>
#include <vector>

#include "index/database.h"
#include "stages/publish/git_trace.h"
#include "text/block.h"

namespace cm::publish {

struct Snapshot {
  Path file;
  Path checkout;  // empty for the user's global file
  text::Block block;
  // Stored before a write and cleared after it, so that a crash in between does not pass for an edit.
  std::optional<text::Block> intended;
  GitMark git;
  std::optional<std::string> preamble;  // if we made the file: what we put above the block
  bool is_first_sight = false;
};

std::vector<Snapshot> snapshots_of(index::Database& db, const Path& checkout);
// An empty one if the file is new to us.
Snapshot snapshot_of(index::Database& db, const Path& checkout, const Path& file);
void save_snapshot(index::Database& db, const Snapshot& snapshot);

}  // namespace cm::publish
