// Every file that a coding agent loads in a project.
#pragma once

#include <string>
#include <vector>

#include "index/projects.h"

namespace cm::agents {

enum class LoadReason { managed, user, parent, project, local, rule, child, imported, auto_memory };
constexpr auto names_of(LoadReason /*tag*/) {
  return std::to_array<std::string_view>(
      {"managed", "user", "parent", "project", "local", "rule", "child", "import", "auto_memory"});
}

struct InstructionFile {
  Path file;  // as the agent finds it, which may be a link
  LoadReason reason = LoadReason::project;
  // Of "claude", "codex" and "gemini". Claude Code reads AGENTS.md only in a project that has no CLAUDE.md.
  Strings agents;
  bool on_demand = false;  // loaded once the agent works on certain paths, not at the start
  Path imported_by;
  std::int64_t import_line = 0;
  int depth = 0;        // of imports
  std::string content;  // what is loaded: of auto memory, the first 200 lines
};

inline constexpr int deepest_import = 5;

// Each file once, even through links and import cycles, and an import after the file that names it. A file that
// cannot be read is left out with a warning.
std::vector<InstructionFile> instruction_files(const index::Store& store, const index::Location& location);

// Where an `@target` in `file` points.
Path import_path(const Places& places, const Path& file, std::string_view target);

// The folder in which Claude Code keeps its own notes on a project.
Path auto_memory_folder(const Places& places, const index::Location& location);

}  // namespace cm::agents
