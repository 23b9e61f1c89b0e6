#include "tools/hook/off_switch.h"

#include <unistd.h>

#include <algorithm>

#include "base/error.h"

namespace cm::hook {
namespace {

bool means_off(std::string_view value) {
  return !value.empty() && value != "0" && ascii_lower(value) != "false";
}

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

// A shell may stand between.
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

// Of the agent's terminals in the conversation's folder, or else anywhere. Nothing if there is none.
std::optional<bool> is_a_terminal_off(const HookCall& call) {
  constexpr std::string_view setting = "CM_DISABLE=";
  std::optional<bool> here;
  std::optional<bool> elsewhere;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator("/proc", ignored)) {
    const Path& process = entry.path();
    if (!is_digit(process.filename().native().front()) || trim(fact_of(process, "comm")) != call.agent->name) continue;
    // The daemon and its helpers have no terminal.
    const std::string input = fs::read_symlink(process / "fd/0", ignored);
    if (!input.starts_with("/dev/pts/") && !input.starts_with("/dev/tty")) continue;
    const std::string variables = fact_of(process, "environ");
    const bool is_off = std::ranges::any_of(split(variables, '\0'), [&](std::string_view variable) {
      return variable.starts_with(setting) && means_off(variable.substr(setting.size()));
    });
    auto& answer = fs::equivalent(process / "cwd", call.cwd, ignored) ? here : elsewhere;
    answer = answer.value_or(false) || is_off;
  }
  return here ? here : elsewhere;
}

}  // namespace

bool is_switched_off() {
  return means_off(environment("CM_DISABLE").value_or(""));
}

bool is_conversation_off(const HookCall& call, const Traces& traces) {
  const std::string& daemon = call.agent->hooks.daemon_argument;
  if (daemon.empty() || !runs_under(daemon)) return is_switched_off();
  if (traces.was_switched_off(call.session)) return true;
  // Asked once, so that a private terminal does not erase the conversation that goes on beside it.
  if (call.moment != Moment::start || call.start_reason == "compact") return false;
  return is_a_terminal_off(call).value_or(is_switched_off());
}

}  // namespace cm::hook
