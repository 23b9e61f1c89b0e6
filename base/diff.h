// Comparing and merging texts, line by line.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cm {

// A unified diff of one file, empty if the lines are the same. Nothing stands for a file that does not exist.
std::string unified_diff(std::string_view name, const std::optional<std::string>& before,
                         const std::optional<std::string>& after);

struct Merged {
  std::string text;  // with git's conflict marks where both changed the same lines
  bool is_clean = false;
};

// What the conflict marks call the two sides.
struct MergeLabels {
  std::string ours = "ours";
  std::string theirs = "theirs";
};

// Combines two edits of one text, with `git merge-file`.
Merged merge_edits(std::string_view base, std::string_view ours, std::string_view theirs,
                   const MergeLabels& labels = {});

}  // namespace cm
