#pragma once

#include <string>
#include <string_view>

namespace cm::regions {

struct Merged {
  std::string text;  // with git's conflict marks where both changed the same lines
  bool is_clean = false;
};

// Combines two edits of one text, with `git merge-file`.
Merged merge_edits(std::string_view base, std::string_view mine, std::string_view theirs);

}  // namespace cm::regions
