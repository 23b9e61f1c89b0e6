// What the back ends that are programs share with the agents that cm starts.
#pragma once

#include "base/process.h"
#include "stages/model/backend.h"

namespace cm::model {

// An empty folder for a client to run in, so that it finds no project's instructions or settings.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

// As run_process, but throws ModelFailure if the program cannot start or runs out of time.
ProcessResult run_client(const Process& process);
// The failure of a program that ended badly, with the last thing that it said.
ModelFailure client_failure(const ProcessResult& result);

// Runs `claude -p` with the user's login, no built-in tool and none of their hooks, MCP servers or instructions,
// leaving no transcript.
Reply run_claude(const Connection& connection, const Strings& flags, Process process);

// Runs `codex exec` with no shell and none of the user's hooks or MCP servers, leaving no transcript.
Reply run_codex(const Connection& connection, const Strings& flags, Process process);

}  // namespace cm::model
