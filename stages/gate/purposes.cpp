#include "stages/gate/purposes.h"

#include <algorithm>

#include "text/cues.h"
#include "text/redact.h"

namespace cm::gate {
namespace {

constexpr size_t longest_command_name = 4;  // in words: "uv run ruff check"

// A command may stand in backticks or in plain words, with any arguments after it.
Strings purposes_named_in(std::string_view line) {
  Strings keys;
  if (!text::has_cue("purpose_word", line)) return keys;
  const std::string plain = one_line(replace_all(replace_all(line, "`", " "), "|", " "));
  const auto words = split(plain, ' ');
  for (size_t first = 0; first < words.size(); ++first) {
    std::string command;
    for (size_t at = first; at < std::min(words.size(), first + longest_command_name); ++at) {
      command +=
          fmt::format("{}{}", at == first ? "" : " ", words[at].substr(0, words[at].find_last_not_of(".,;:)") + 1));
      // "make" alone builds, and is also a verb.
      const Purpose* purpose = command == "make" ? nullptr : purpose_of_command(command);
      if (purpose != nullptr && !contains(keys, purpose->key)) keys.emplace_back(purpose->key);
    }
  }
  // A project's own script or task, which only its name explains.
  for (const Purpose& purpose : purposes) {
    if (!contains(keys, purpose.key) && text::has_cue(fmt::format("named_{}", purpose.cue), line)) {
      keys.emplace_back(purpose.key);
    }
  }
  return keys;
}

}  // namespace

const Purpose* purpose_of_command(std::string_view command) {
  const auto* found =
      std::ranges::find_if(purposes, [&](const Purpose& one) { return text::has_cue(one.cue, command); });
  return found == purposes.end() || text::has_cue("idle_flag", command) ? nullptr : found;
}

std::string_view command_named_in(std::string_view line) {
  const auto parts = split(line, '`');
  return parts.size() > 1 ? parts[1] : "";
}

std::string_view program_named_in(std::string_view line) {
  const auto words = split(command_named_in(line), ' ');
  const auto program = std::ranges::find_if(words, [](std::string_view word) { return !contains(word, "="); });
  return program == words.end() ? "" : *program;
}

std::string purpose_of(const Case& known) {
  const bool was_observed = std::ranges::any_of(known.sightings, [](const index::Evidence& seen) {
    return seen.grade == index::Grade::works || seen.grade == index::Grade::fix;
  });
  if (was_observed) return known.memory.key;
  const Strings keys = known.memory.paths.empty() ? purposes_named_in(known.memory.value) : Strings();
  return keys.empty() ? "" : keys.front();
}

std::map<std::string, index::InstructionLine> purposes_served(std::span<const index::InstructionLine> lines) {
  std::map<std::string, index::InstructionLine> served;
  for (const auto& line : lines) {
    for (const auto& key : purposes_named_in(line.text)) {
      served.try_emplace(key, index::InstructionLine{line.file, line.line, text::redact(line.text)});
    }
  }
  return served;
}

}  // namespace cm::gate
