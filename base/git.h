#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/strings.h"

namespace cm {

// One working tree of a repository.
struct Checkout {
  Path root;
  Path git_folder;     // this tree's own state: HEAD, index, reflog
  Path common_folder;  // what all trees of the repository share

  // Looks at `folder` and its parents, without starting git. The folder need not exist.
  static std::optional<Checkout> containing(const Path& folder);

  // The root of the repository's first working tree.
  Path main_root() const;
  // The linked working trees that git still lists, deleted ones too.
  std::vector<Path> linked_roots() const;
  // "merge", "rebase" and so on, while one is under way.
  std::optional<std::string> operation_in_progress() const;

  // Runs git in this tree and gives its output, or nothing if it failed or is not installed.
  std::optional<std::string> git(Strings arguments) const;
  // Of origin, else of the first remote, normalised; empty if there is none.
  std::string remote() const;
  bool tracks(const Path& file) const;
  std::optional<std::string> file_at(const std::string& revision, const Path& file) const;
};

// "host/owner/name" for every spelling of a remote's address, without credentials.
std::string normalise_remote(std::string_view url);

}  // namespace cm
