#include "stages/regions/templates.h"

#include "base/resources.h"

namespace cm {

std::map<std::string, std::string> region_templates(const Places& places) {
  constexpr std::string_view folder = "data/templates/";
  std::map<std::string, std::string> templates;
  for (const auto& resource : resources_in(folder)) templates[Path(resource.name).stem()] = resource.content;
  std::error_code means_none;
  for (const auto& entry : fs::directory_iterator(places.config / folder, means_none)) {
    if (entry.path().extension() == ".md") templates[entry.path().stem()] = read_file(entry.path());
  }
  return templates;
}

}  // namespace cm
