#include "tools/hook/off_switch.h"

#include <algorithm>

#include "base/other_processes.h"
#include "base/places.h"

namespace cm::hook {
namespace {

bool means_off(std::string_view value) {
  return !value.empty() && value != "0" && ascii_lower(value) != "false";
}

// Of the agent's terminals in the conversation's folder, or else anywhere. Nothing if there is none.
std::optional<bool> is_a_terminal_off(const HookCall& call) {
  constexpr std::string_view setting = "CM_DISABLE=";
  std::optional<bool> here;
  std::optional<bool> elsewhere;
  std::error_code ignored;
  for (const TerminalProcess& process : on_terminals(call.agent->name)) {
    const bool is_off = std::ranges::any_of(process.variables, [&](std::string_view variable) {
      return variable.starts_with(setting) && means_off(variable.substr(setting.size()));
    });
    auto& answer = fs::equivalent(process.folder, call.cwd, ignored) ? here : elsewhere;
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
