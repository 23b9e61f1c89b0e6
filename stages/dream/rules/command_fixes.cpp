// A command that failed, and the variant of it that then worked. Most failures teach nothing: a test that fails until
// the code is fixed, a typo, a push that needs a pull. So the variant must follow with nothing changed in between.
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "stages/dream/rules/extractors.h"
#include "stages/gate/purposes.h"
#include "text/cues.h"
#include "text/shell.h"

namespace cm::rules {
namespace {

constexpr int commands_to_look_at = 4;
constexpr size_t longest_command = 80;

struct Fix {
  std::string failed;
  std::string worked;
  bool is_plain = true;  // the error shows that the call was at fault
};

std::string first_words(const std::vector<std::string_view>& words, size_t count) {
  return join(Strings(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(count)), " ");
}

// "pytest a.py" to "uv run pytest a.py", or "python a.py" to "python3 a.py": the arguments are no part of the lesson.
std::optional<Fix> changed_program(std::string_view failed, std::string_view worked) {
  const auto before = split(failed, ' ');
  const auto after = split(worked, ' ');
  const auto shared = static_cast<size_t>(
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin());
  const size_t removed = before.size() - shared;
  const size_t added = after.size() - shared;
  if (shared == 0 || added == 0 || removed > 2 || added > 4 || before.front() == after.front()) return std::nullopt;
  // "pip install mypy" and "which mypy" also end in "mypy", and do not run it.
  if (removed == 0 && !text::has_cue("launcher", first_words(after, added) + " ")) return std::nullopt;
  const size_t kept = removed == 0 ? 1 : 0;
  return Fix{first_words(before, removed + kept), first_words(after, added + kept)};
}

bool adds_only_flags(std::string_view failed, std::string_view worked) {
  if (!worked.starts_with(failed) || !worked.substr(failed.size()).starts_with(" -")) return false;
  return std::ranges::all_of(split(worked.substr(failed.size() + 1), ' '),
                             [](auto word) { return word.starts_with('-'); });
}

std::optional<Fix> fix_between(const std::string& failed, const std::string& worked, bool wrongly_called) {
  if (failed == worked || text::has_cue("idle_flag", worked) || text::has_cue("idle_flag", failed)) return std::nullopt;
  const bool same_job = gate::purpose_of_command(failed) != nullptr &&
                        gate::purpose_of_command(failed) == gate::purpose_of_command(worked);
  const bool of_project = text::has_cue("project_command", failed) && text::has_cue("project_command", worked);
  auto fix = changed_program(failed, worked);
  if (same_job && (fix || wrongly_called)) return Fix{failed, worked};
  if (fix && wrongly_called && (of_project || contains(fix->worked, fix->failed))) return fix;
  if (of_project && adds_only_flags(failed, worked)) return Fix{failed, worked, wrongly_called};
  return std::nullopt;
}

index::Candidate candidate_of(const Fix& fix, const std::optional<text::CueMatch>& error, index::Evidence evidence) {
  const gate::Purpose* job = gate::purpose_of_command(fix.worked);
  const std::string cause = error ? text::rewrite_by_cues("error_wording", ascii_lower(error->whole)) : "";
  return {.category = index::Category::commands,
          .key = std::string(job != nullptr ? job->key : split(fix.failed, ' ').front()),
          .value = fmt::format("{} `{}`, not `{}`, which fails{}.", job != nullptr ? job->wording : "Use", fix.worked,
                               fix.failed, cause.empty() ? "" : " (" + cause + ")"),
          .evidence = std::move(evidence)};
}

std::optional<index::Candidate> fix_after(const index::Source& source, const index::Turn& failure,
                                          std::span<const index::Turn> later) {
  const auto tried = text::steps_of(failure.text, source.cwd);
  if (tried.size() != 1 || text::has_cue("no_verdict", failure.detail)) return std::nullopt;
  const std::string failed = text::rewrite_by_cues("verbosity_flag", tried.front().command);
  const auto error = text::find_cue("invocation_error", failure.detail);
  int commands = 0;
  for (const auto& turn : later) {
    if (turn.kind == index::TurnKind::write ||
        (turn.kind == index::TurnKind::command && ++commands > commands_to_look_at))
      break;
    if (turn.kind != index::TurnKind::command || turn.outcome != index::Outcome::ok) continue;
    for (const auto& step : text::steps_of(turn.text, source.cwd)) {
      const std::string worked = text::rewrite_by_cues("verbosity_flag", step.command);
      if (worked == failed) return std::nullopt;
      const auto fix = fix_between(failed, worked, error.has_value());
      if (fix && step.decides && step.folder == tried.front().folder && fix->worked.size() <= longest_command &&
          !text::has_cue("unsafe_command", fix->worked) && !text::has_cue("unsafe_command", fix->failed)) {
        return candidate_of(
            *fix, error,
            index::evidence_from(source, turn, step.typed, index::Origin::observed,
                                 fix->is_plain ? index::Grade::fix : index::Grade::guess, observed_confidence));
      }
      if (text::has_cue("setup_command", worked)) return std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace

Candidates extract_command_fixes(const index::Source& source, std::span<const index::Turn> turns) {
  Candidates candidates;
  for (size_t index = 0; index < turns.size(); ++index) {
    if (turns[index].kind != index::TurnKind::command || turns[index].outcome != index::Outcome::failed) continue;
    if (auto fix = fix_after(source, turns[index], turns.subspan(index + 1))) candidates.push_back(std::move(*fix));
  }
  return candidates;
}

}  // namespace cm::rules
