#include "agents/cursor/cursor.h"

namespace cm::agents::cursor {

Path home(const Places& places) {
  return places.home / ".cursor";
}

Agent describe() {
  return {.name = "cursor", .title = "Cursor", .home = home};
}

}  // namespace cm::agents::cursor
