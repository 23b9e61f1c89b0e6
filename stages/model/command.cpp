#include "stages/model/client.h"

namespace cm {

Reply ask_command(const Connection& connection, const Prompt& prompt) {
  if (connection.name.empty()) {
    throw ModelFailure(Trouble::unreachable, "name the command: cm config set model.command 'PROGRAM ARGUMENTS'");
  }
  const ProcessResult result = run_client(
      {.arguments = {"/bin/sh", "-c", connection.name}, .input = prompt.whole(), .timeout = connection.timeout});
  if (!result.ok()) throw client_failure(result);
  return {.text = result.output};
}

}  // namespace cm
