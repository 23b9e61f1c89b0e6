// Which files a project's memories go to.
#pragma once

#include <optional>
#include <string>

#include "base/git.h"
#include "index/projects.h"

namespace cm {

struct Targets {
  Path personal;  // for all but team lines
  Path team;      // the same file, unless other people commit to this one
  std::string why;

  bool is_shared() const { return personal != team; }
};

// Nothing unless the checkout is the root of a git working tree.
std::optional<Checkout> repository_of(const Location& location);

Targets choose_targets(Store& store, const Location& location);

// Throws if the file, through a link or a setting, lies outside the checkout and the user has not allowed that.
void require_writable_place(Store& store, const Location& location, const Path& file);

// Lists an untracked file in .git/info/exclude, unless git already ignores it.
void keep_out_of_git(const Location& location, const Path& file);

// The user's own CLAUDE.md, which holds the global memories once it is enrolled. Until then each project's block does.
void enrol_global_file(Store& store, bool enrolled = true);
std::optional<Path> enrolled_global_file(Store& store);

}  // namespace cm
