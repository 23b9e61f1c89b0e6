#include "tools/cli/remembrance.h"

namespace cm {

std::vector<Option> with_remembrance_options(std::vector<Option> options) {
  options.push_back({"--key", "A few words that label the line", "KEY"});
  options.push_back({"--category", join(all_names<Category>(), ", "), "CATEGORY"});
  options.push_back({"--scope", "session, workspace, project (the default), team or global", "SCOPE"});
  options.push_back({"--paths", "The files that it is about, as globs; gives the workspace scope", "GLOB..."});
  return options;
}

Remembrance remembrance_from(const Arguments& arguments) {
  Remembrance request{.text = arguments.text("TEXT"),
                      .origin = is_run_by_agent() ? Origin::agent : Origin::person,
                      .scope = arguments.choice("--scope", Scope::project),
                      .key = arguments.text("--key"),
                      .paths = arguments.list("--paths")};
  if (arguments.has("--category")) request.category = arguments.choice("--category", Category::conventions);
  return request;
}

}  // namespace cm
