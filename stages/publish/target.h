// Which files a project's memories go to.
#pragma once

#include <optional>
#include <string>

#include "base/git.h"
#include "index/projects.h"

namespace cm::publish {

struct Targets {
  Path personal;  // for all but team lines
  Path team;      // the same file, unless other people commit to this one
  std::string why;

  bool is_shared() const { return personal != team; }
};

// Nothing unless the checkout is the root of a git working tree.
std::optional<Checkout> repository_of(const index::Location& location);

Targets choose_targets(index::Store& store, const index::Location& location);

// Throws if the file, through a link or a setting, lies outside the checkout and the user has not allowed that.
void require_writable_place(index::Store& store, const index::Location& location, const Path& file);

// Lists an untracked file in .git/info/exclude, unless git already ignores it.
void keep_out_of_git(const index::Location& location, const Path& file);

// The user's own CLAUDE.md, which holds the global memories once it is enrolled. Until then each project's block does.
Path global_file(const Places& places);
void enrol_global_file(index::Store& store, bool enrolled = true);
std::optional<Path> enrolled_global_file(index::Store& store);

}  // namespace cm::publish
