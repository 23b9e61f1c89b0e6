#include "agents/copilot/copilot.h"

namespace cm::agents::copilot {
namespace {

constexpr const char* home_variable = "COPILOT_HOME";

}  // namespace

Path home(const Places& places) {
  return places.folder(home_variable, places.home / ".copilot");
}

Agent describe() {
  return {.name = "copilot",
          .title = "Copilot CLI",
          .home = home,
          .home_variable = home_variable,
          .resume = "copilot --resume="};
}

}  // namespace cm::agents::copilot
