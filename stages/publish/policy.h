// Where a line may go. Every line that is written passes may_go().
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/git.h"
#include "index/projects.h"

namespace cm::publish {

bool has_team_lines(index::Store& store, const index::Location& location);

// Throws if the file, through a link or a setting, lies outside the checkout and the user has not allowed that.
void require_writable_place(index::Store& store, const index::Location& location, const Path& file);

// Remembers what git says: keep one for one publication.
class Policy {
 public:
  // For the user's own file.
  Policy() = default;
  // Throws if git does not answer.
  Policy(index::Store& store, const index::Location& location);

  // Whether other people commit here, or might.
  bool is_shared() const { return is_shared_; }

  bool may_go(index::Scope scope, const Path& file);
  // Before such a line is written: has git ignore the file, if that is why the line may go there.
  void prepare(index::Scope scope, const Path& file);

  // Whether adding the line would make git refuse to check out the branch that has a newer version of the file.
  bool would_block_git(const index::Memory& memory, const Path& file);
  // Whether any change would: the file is as committed, and the default branch has a newer version. Gives that.
  std::optional<std::string> version_ahead_of(const Path& file);

 private:
  enum class Exposure { open, ignored, ours_to_ignore };
  struct Elsewhere {
    bool is_only_there = false;
    std::optional<std::string> newer;  // the default branch's version
  };

  Exposure exposure_of(const Path& file);
  const Elsewhere& elsewhere(const Path& file);

  Path root_;
  std::optional<Checkout> repository_;
  bool is_shared_ = false;
  std::map<Path, Exposure> exposures_;
  std::map<Path, Elsewhere> elsewhere_;
};

}  // namespace cm::publish
