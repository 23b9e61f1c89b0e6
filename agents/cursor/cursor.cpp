#include "agents/cursor/cursor.h"

#include "agents/skills.h"

namespace cm::agents::cursor {
namespace {

std::vector<Loadable> in_folder(const Launch& /*launch*/, const Path& folder, LoadReason where) {
  if (where == LoadReason::parent) return {};
  return {{folder / "AGENTS.md", where}};
}

}  // namespace

Path home(const Places& places) {
  return places.home / ".cursor";
}

Agent describe() {
  // The editor's conversations each have a folder, and no command opens them.
  return {.name = "cursor",
          .title = "Cursor",
          .home = home,
          .resume = "cursor-agent --resume ",
          .can_resume = [](const Path& file) { return file.parent_path().filename() == "agent-transcripts"; },
          .loading = {.in_folder = in_folder},
          .skill_folders = shared_skill_folders};
}

}  // namespace cm::agents::cursor
