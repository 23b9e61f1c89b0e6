#include "base/secret.h"

#include "base/error.h"
#include "base/places.h"
#include "base/process.h"

namespace cm {

// What the command printed is never shown: a failing one may have printed the key.
std::string find_secret(const std::string& command, std::string_view setting, const char* variable) {
  std::string secret = environment(variable).value_or("");
  if (!command.empty()) {
    const ProcessResult result = run_process({.arguments = {"/bin/sh", "-c", command}});
    if (result.timed_out) fail("{} did not finish", setting);
    if (!result.ok()) fail("{} failed with exit code {}", setting, result.exit_code);
    if (trim(result.output).empty()) fail("{} printed no key", setting);
    // Password managers print notes after the first line.
    secret = split_lines(trim(result.output)).front();
  }
  if (trim(secret).find_first_of("\r\n") != std::string_view::npos) fail("the key has a line break in it");
  return std::string(trim(secret));
}

}  // namespace cm
