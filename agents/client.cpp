#include "agents/client.h"

#include <algorithm>

#include "base/resources.h"

namespace cm::agents {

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
  const std::string_view said = lines.empty() ? "no output" : lines.back();
  return {trouble_in(said), fmt::format("exit code {}: {}", result.exit_code, said)};
}

bool mentions_any(std::string_view text, std::string_view list) {
  const std::string lower = ascii_lower(text);
  const Strings phrases = list_resource(list);
  return std::any_of(phrases.begin(), phrases.end(), [&](const auto& phrase) { return contains(lower, phrase); });
}

Trouble trouble_in(std::string_view error) {
  if (mentions_any(error, "data/model/refusal.txt")) return Trouble::refused;
  return mentions_any(error, "data/model/overflow.txt") || blames_reply(error) ? Trouble::too_long : Trouble::down;
}

bool blames_reply(std::string_view error) {
  const bool is_a_rate = contains(ascii_lower(error), "rate limit") && !contains(error, "Request too large");
  return !is_a_rate && mentions_any(error, "data/model/reply_overflow.txt");
}

}  // namespace cm::agents
