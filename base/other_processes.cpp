#include "base/other_processes.h"

#include <unistd.h>

#include <algorithm>

#include "base/error.h"

namespace cm {
namespace {

// Empty for a process that has ended or is another user's, and on a system without /proc.
std::string fact_of(const Path& process, const char* name) {
  try {
    return read_if_exists(process / name).value_or("");
  } catch (const Error&) {
    return {};
  }
}

bool has_argument(const Path& process, std::string_view argument) {
  const std::string line = fact_of(process, "cmdline");
  return std::ranges::count(split(line, '\0'), argument) > 0;
}

}  // namespace

bool runs_under(std::string_view argument) {
  const Path parent = Path("/proc") / std::to_string(getppid());
  if (has_argument(parent, argument)) return true;
  const std::string status = fact_of(parent, "stat");
  // "PID (NAME) STATE PARENT …"
  const size_t name_end = status.rfind(") ");
  if (name_end == std::string::npos) return false;
  const auto fields = split(std::string_view(status).substr(name_end + 2), ' ');
  return fields.size() > 1 && has_argument(Path("/proc") / fields[1], argument);
}

std::vector<TerminalProcess> on_terminals(std::string_view program) {
  std::vector<TerminalProcess> found;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator("/proc", ignored)) {
    const Path& process = entry.path();
    if (!is_digit(process.filename().native().front()) || trim(fact_of(process, "comm")) != program) continue;
    const std::string input = fs::read_symlink(process / "fd/0", ignored);
    if (!input.starts_with("/dev/pts/") && !input.starts_with("/dev/tty")) continue;
    const std::string environ_bytes = fact_of(process, "environ");
    const auto variables = split(environ_bytes, '\0');
    found.push_back({fs::read_symlink(process / "cwd", ignored), Strings(variables.begin(), variables.end())});
  }
  return found;
}

}  // namespace cm
