#include "agents/cursor/cursor.h"

namespace cm::agents::cursor {

Path home(const Places& places) {
  return places.home / ".cursor";
}

Agent describe() {
  // The editor's conversations each have a folder, and no command opens them.
  return {.name = "cursor",
          .title = "Cursor",
          .home = home,
          .resume = "cursor-agent --resume ",
          .can_resume = [](const Path& file) { return file.parent_path().filename() == "agent-transcripts"; }};
}

}  // namespace cm::agents::cursor
