#include <fmt/core.h>

#include "stages/dream/extractors.h"
#include "stages/dream/jobs.h"
#include "stages/dream/shell_line.h"

namespace cm {
namespace {

// One success waits in the pool for another transcript to confirm it.
constexpr double once = 0.65;
constexpr double repeatedly = 0.72;

struct Tally {
  const Job* job = nullptr;
  std::string command;
  std::string folder;
  int successes = 0;
  Evidence evidence;

  // The project's own runner, at its root, comes before the tool that it calls.
  auto rank() const { return std::tuple(folder.empty(), has_cue("runner_command", command), successes); }
};

std::vector<Tally> tally_successes(const Source& source, std::span<const Turn> turns) {
  std::vector<Tally> tallies;
  for (const auto& turn : turns) {
    if (turn.kind != TurnKind::command || turn.outcome != Outcome::ok) continue;
    for (const auto& step : steps_of(turn.text, source.cwd)) {
      const Job* job = step.decides ? job_of(step.command) : nullptr;
      if (job == nullptr || has_cue("unsafe_command", step.command)) continue;
      const std::string command = rewrite_by_cues("verbosity_flag", step.command);
      auto tally = std::ranges::find_if(
          tallies, [&](const Tally& each) { return each.command == command && each.folder == step.folder; });
      if (tally == tallies.end()) tally = tallies.insert(tally, {job, command, step.folder});
      // Later successes change nothing, so a growing transcript gives no further evidence.
      if (++tally->successes <= 2) tally->evidence = evidence_from(source, turn, step.typed, Origin::observed);
    }
  }
  return tallies;
}

}  // namespace

Candidates extract_working_commands(const Source& source, std::span<const Turn> turns) {
  const auto tallies = tally_successes(source, turns);
  Candidates candidates;
  for (const Job& job : jobs) {
    const Tally* best = nullptr;
    for (const auto& tally : tallies) {
      if (tally.job == &job && (best == nullptr || tally.rank() > best->rank())) best = &tally;
    }
    if (best == nullptr) continue;
    const std::string place = best->folder.empty() ? "" : fmt::format(" in `{}/`", best->folder);
    candidates.push_back({.category = Category::commands,
                          .key = std::string(job.key),
                          .value = fmt::format("{} `{}`{}.", job.wording, best->command, place),
                          .confidence = best->successes > 1 ? repeatedly : once,
                          .evidence = best->evidence});
  }
  return candidates;
}

}  // namespace cm
