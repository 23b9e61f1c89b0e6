#include "index/word_groups.h"

#include "base/resources.h"

namespace cm {

std::vector<WordGroup> word_groups(std::string_view resource) {
  std::vector<WordGroup> groups;
  for (const std::string_view line : list_resource(resource)) {
    const size_t colon = line.find(": ");
    WordGroup group{std::string(trim(line.substr(0, colon)))};
    if (colon != std::string_view::npos) {
      for (const auto member : split(line.substr(colon + 2), ',')) {
        if (!trim(member).empty()) group.members.emplace_back(trim(member));
      }
    }
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace cm
