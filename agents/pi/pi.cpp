#include "agents/pi/pi.h"

namespace cm::agents::pi {
namespace {

constexpr const char* home_variable = "PI_CODING_AGENT_DIR";

}  // namespace

Path home(const Places& places) {
  return places.folder(home_variable, places.home / ".pi/agent");
}

Agent describe() {
  return {.name = "pi", .title = "pi", .home = home, .home_variable = home_variable, .resume = "pi --session "};
}

}  // namespace cm::agents::pi
