#include "agents/opencode/opencode.h"

namespace cm::agents::opencode {
namespace {

constexpr const char* home_variable = "XDG_DATA_HOME";

}  // namespace

Path home(const Places& places) {
  return places.folder(home_variable, places.home / ".local/share") / "opencode";
}

Agent describe() {
  return {.name = "opencode",
          .title = "OpenCode",
          .home = home,
          .home_variable = home_variable,
          .resume = "opencode --session "};
}

}  // namespace cm::agents::opencode
