#include "stages/model/client.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace cm::model {

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "cm-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("cannot create {}: {}", name, errno_text(errno));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

ProcessResult run_client(const Process& process) {
  ProcessResult result = run_process(process);
  if (result.timed_out) {
    throw ModelFailure(Trouble::down, fmt::format("timed out after {} s", process.timeout / one_second));
  }
  if (result.exit_code == 127) throw ModelFailure(Trouble::unreachable, result.errors);
  return result;
}

ModelFailure client_failure(const ProcessResult& result) {
  const auto lines = split_lines(trim(trim(result.errors).empty() ? result.output : result.errors));
  return {Trouble::down, fmt::format("exit code {}: {}", result.exit_code, lines.empty() ? "no output" : lines.back())};
}

Reply ask_command(const Connection& connection, const Prompt& prompt) {
  if (connection.name.empty()) {
    throw ModelFailure(Trouble::unreachable, "name the command: cm config set model.command 'PROGRAM ARGUMENTS'");
  }
  const ProcessResult result = run_client(
      {.arguments = {"/bin/sh", "-c", connection.name}, .input = prompt.whole(), .timeout = connection.timeout});
  if (!result.ok()) throw client_failure(result);
  return {.text = result.output};
}

}  // namespace cm::model
