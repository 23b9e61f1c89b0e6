#include "tools/cli/steps.h"

#include <iostream>

#include "base/diff.h"
#include "base/error.h"
#include "tools/cli/output.h"

namespace cm::cli {

void show_change(const Arguments& arguments, std::string_view action, const std::string& what, const Path& file,
                 const std::string& diff) {
  if (arguments.json()) {
    return print_json(Json::object({{"action", action}, {"what", what}, {"file", file.native()}, {"diff", diff}}));
  }
  say("  {:<7}{:<34} {}", action, what, short_path(file));
  if (arguments.has("--dry-run")) print_diff(diff);
}

bool show_steps(const Arguments& arguments, const std::vector<setup::Step>& steps) {
  bool any = false;
  for (const setup::Step& step : steps) {
    if (!step.changes()) continue;
    show_change(arguments, step.removes ? "remove" : "add", step.part.what, step.part.file,
                unified_diff(step.part.file.native(), step.before, step.after));
    any = true;
  }
  return any;
}

bool agrees(const std::string& question) {
  std::fflush(stdout);
  fmt::print(stderr, "{} [y/N] ", question);
  std::string answer;
  if (!std::getline(std::cin, answer)) fail("no answer came, so nothing is changed; a script passes --yes");
  return contains(Strings{"y", "yes"}, ascii_lower(trim(answer)));
}

}  // namespace cm::cli
