// What agents load, for the gate, lint and the hooks alike. Each agent's own rules are its Agent::loading.
#pragma once

#include <string>
#include <vector>

#include "agents/agent.h"
#include "index/projects.h"

namespace cm::agents {

struct InstructionFile {
  Path file;  // as the agent finds it, which may be a link
  LoadReason reason = LoadReason::project;
  Strings agents;
  bool on_demand = false;  // loaded once the agent works on certain paths, not at the start
  Path imported_by;
  std::int64_t import_line = 0;
  int depth = 0;                      // of imports
  std::string content;                // of auto memory, the lines that are loaded
  size_t cut_at = std::string::npos;  // no agent gets the content from this byte on
  Strings paths;                      // for which it is loaded on demand, as globs
  bool is_repeated = false;           // an agent gets it more than once

  std::string_view loaded_text() const { return std::string_view(content).substr(0, cut_at); }

  // The most that one of its agents follows. A name that is no agent's counts as the lead agent.
  int deepest_import() const;
};

// What the agents in use, and those with files of their own name, load anywhere in a project. Each file once, even
// through links and import cycles, and an import after the file that names it. A file that cannot be read is left out
// with a warning.
std::vector<InstructionFile> instruction_files(index::Store& store, const index::Location& location);

struct Loaded {
  const Agent* agent = nullptr;
  std::vector<InstructionFile> files;
  std::vector<Loadable> passed_over;  // they exist, and something is in their way
};

// The same for each of `agents` apart, with the child folders that it may come to.
std::vector<Loaded> instruction_files_by_agent(std::span<const Agent* const> agents, const Launch& launch);

// Where an agent is started in the root of the checkout.
Launch launch_in(const index::Store& store, const index::Location& location);

// What one agent loads where it is started. It searches no other folder and warns of nothing, so a hook may call it.
std::vector<InstructionFile> files_loaded_by(const Agent& agent, const Launch& launch);

// What the user's settings give for Launch::managed.
Path chosen_managed_file(const index::Store& store);

// Whether a rule's front matter limits it to some paths.
bool is_bound_to_paths(std::string_view rule);
// The front matter that does so.
std::string binding_to_paths(const Strings& globs);

// Where an `@target` in `file` points.
Path import_path(const Places& places, const Path& file, std::string_view target);

}  // namespace cm::agents
