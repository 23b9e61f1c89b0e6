#include <fmt/format.h>

#include "stages/dream/rules/extractors.h"
#include "stages/gate/purposes.h"
#include "text/cues.h"
#include "text/shell.h"

namespace cm::rules {
namespace {

struct Tally {
  const gate::Purpose* job = nullptr;
  std::string command;
  std::string folder;
  int successes = 0;
  std::vector<index::Evidence> sightings;

  // The project's own runner, at its root, comes before the tool that it calls.
  auto rank() const { return std::tuple(folder.empty(), text::has_cue("runner_command", command), successes); }
};

std::vector<Tally> tally_successes(const index::Source& source, std::span<const index::Turn> turns) {
  std::vector<Tally> tallies;
  for (const auto& turn : turns) {
    if (turn.kind != index::TurnKind::command || turn.outcome != index::Outcome::ok) continue;
    for (const auto& step : text::steps_of(turn.text, source.cwd)) {
      const gate::Purpose* job = step.decides ? gate::purpose_of_command(step.command) : nullptr;
      if (job == nullptr || text::has_cue("unsafe_command", step.command)) continue;
      const std::string command = text::rewrite_by_cues("verbosity_flag", step.command);
      auto tally = std::ranges::find_if(
          tallies, [&](const Tally& each) { return each.command == command && each.folder == step.folder; });
      if (tally == tallies.end()) tally = tallies.insert(tally, {job, command, step.folder});
      // Later successes change nothing, so a growing transcript gives no further evidence.
      if (++tally->successes <= 2)
        tally->sightings.push_back(index::evidence_from(source, turn, step.typed, index::Origin::observed,
                                                        index::Grade::works, observed_confidence));
    }
  }
  return tallies;
}

}  // namespace

Candidates extract_working_commands(const index::Source& source, std::span<const index::Turn> turns) {
  const auto tallies = tally_successes(source, turns);
  Candidates candidates;
  for (const gate::Purpose& job : gate::purposes) {
    const Tally* best = nullptr;
    for (const auto& tally : tallies) {
      if (tally.job == &job && (best == nullptr || tally.rank() > best->rank())) best = &tally;
    }
    if (best == nullptr) continue;
    const std::string place = best->folder.empty() ? "" : fmt::format(" in `{}/`", best->folder);
    for (const auto& sighting : best->sightings) {
      candidates.push_back({.category = index::Category::commands,
                            .key = std::string(job.key),
                            .value = fmt::format("{} `{}`{}.", job.wording, best->command, place),
                            .evidence = sighting});
    }
  }
  return candidates;
}

}  // namespace cm::rules
