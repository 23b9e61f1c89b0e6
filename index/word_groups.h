#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace cm {

// One line of a list of the form "name: member, member".
struct WordGroup {
  std::string name;
  Strings members;
};

// Ours, then the user's. A line with no ": " is a name alone.
std::vector<WordGroup> word_groups(std::string_view resource);

}  // namespace cm
