// Tells what git did to a block from what a person did to it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "text/block.h"

namespace cm::publish {

// A point in the life of a working tree.
struct GitMark {
  std::string head;
  std::int64_t moves = 0;  // entries in HEAD's reflog
  std::string last_move;
  std::string stashes;
};

// Empty outside a repository.
GitMark git_mark(const Path& file);

enum class Cause {
  person,
  git,      // a checkout, pull, reset or stash, perhaps with a person's edits on top
  unclear,  // the block is now one that git has stored: a deletion and `git restore` look alike
};

// A commit of the person's own that changed the block.
struct OwnCommit {
  text::Block before;
  text::Block after;
  bool from_our_file = false;  // git had not touched the file since we last saw it
};

struct GitTrace {
  Cause cause = Cause::person;
  text::Block committed;               // at HEAD
  std::vector<OwnCommit> own_commits;  // where git is the cause; oldest first
};

// Why `file` now holds `block`, which it did not at `since`.
GitTrace trace_change(const Path& file, const text::Block& block, const GitMark& since);

}  // namespace cm::publish
