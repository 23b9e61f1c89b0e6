#include <fmt/core.h>

#include "stages/dream/rules/extractors.h"
#include "stages/dream/rules/jobs.h"
#include "text/shell.h"

namespace cm::rules {
namespace {

// One success waits in the pool for another transcript to confirm it.
constexpr double once = 0.65;
constexpr double repeatedly = 0.72;

struct Tally {
  const Job* job = nullptr;
  std::string command;
  std::string folder;
  int successes = 0;
  index::Evidence evidence;

  // The project's own runner, at its root, comes before the tool that it calls.
  auto rank() const { return std::tuple(folder.empty(), text::has_cue("runner_command", command), successes); }
};

std::vector<Tally> tally_successes(const index::Source& source, std::span<const index::Turn> turns) {
  std::vector<Tally> tallies;
  for (const auto& turn : turns) {
    if (turn.kind != index::TurnKind::command || turn.outcome != index::Outcome::ok) continue;
    for (const auto& step : text::steps_of(turn.text, source.cwd)) {
      const Job* job = step.decides ? job_of(step.command) : nullptr;
      if (job == nullptr || text::has_cue("unsafe_command", step.command)) continue;
      const std::string command = text::rewrite_by_cues("verbosity_flag", step.command);
      auto tally = std::ranges::find_if(
          tallies, [&](const Tally& each) { return each.command == command && each.folder == step.folder; });
      if (tally == tallies.end()) tally = tallies.insert(tally, {job, command, step.folder});
      // Later successes change nothing, so a growing transcript gives no further evidence.
      if (++tally->successes <= 2)
        tally->evidence = index::evidence_from(source, turn, step.typed, index::Origin::observed);
    }
  }
  return tallies;
}

}  // namespace

Candidates extract_working_commands(const index::Source& source, std::span<const index::Turn> turns) {
  const auto tallies = tally_successes(source, turns);
  Candidates candidates;
  for (const Job& job : jobs) {
    const Tally* best = nullptr;
    for (const auto& tally : tallies) {
      if (tally.job == &job && (best == nullptr || tally.rank() > best->rank())) best = &tally;
    }
    if (best == nullptr) continue;
    const std::string place = best->folder.empty() ? "" : fmt::format(" in `{}/`", best->folder);
    candidates.push_back({.category = index::Category::commands,
                          .key = std::string(job.key),
                          .value = fmt::format("{} `{}`{}.", job.wording, best->command, place),
                          .confidence = best->successes > 1 ? repeatedly : once,
                          .evidence = best->evidence});
  }
  return candidates;
}

}  // namespace cm::rules
