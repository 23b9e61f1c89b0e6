#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/strings.h"

namespace cm {

inline constexpr std::array usual_default_branches{"main", "master", "trunk"};

// One working tree of a repository.
struct Checkout {
  Path root;
  Path git_folder;     // this tree's own state: HEAD, index, reflog
  Path common_folder;  // what all trees of the repository share

  // Looks at `folder` and its parents, without starting git. The folder need not exist.
  static std::optional<Checkout> containing(const Path& folder);
  // Nothing unless `root` is the root of a working tree.
  static std::optional<Checkout> at(const Path& root);

  // The root of the repository's first working tree.
  Path main_root() const;
  // The linked working trees that git still lists, deleted ones too.
  std::vector<Path> linked_roots() const;
  // "merge", "rebase" and so on, while one is under way.
  std::optional<std::string> operation_in_progress() const;

  // Runs git in this tree and gives its output, or nothing if it failed or is not installed.
  std::optional<std::string> git(Strings arguments) const;
  // The same, trimmed; empty if it failed.
  std::string git_line(Strings arguments) const;
  // Of origin, else of the first remote, normalised; empty if there is none.
  std::string remote() const;
  // The branch that origin's HEAD names; empty if git does not know.
  std::string origins_default_branch() const;
  bool tracks(const Path& file) const;
  bool ignores(const Path& file) const;
  // Whether it would ignore the file, were it not tracked.
  bool has_rule_to_ignore(const Path& file) const;
  std::optional<std::string> file_at(const std::string& revision, const Path& file) const;
};

// "host/owner/name" for every spelling of a remote's address, without credentials.
std::string normalise_remote(std::string_view url);

}  // namespace cm
