#include "stages/night/friction.h"

#include <algorithm>
#include <set>

#include "base/unicode.h"
#include "index/sources.h"
#include "stages/dream/rules/rules.h"
#include "stages/gate/collection.h"
#include "stages/publish/layout.h"
#include "text/cues.h"
#include "text/shell.h"

namespace cm::night {
namespace {

// Where a rule was met in one conversation.
struct Encounter {
  std::string rule;
  Time time = 0;
  std::optional<index::Evidence> said;  // nothing for a failed command
  bool is_correction = false;
};

bool is_correction(std::span<const index::Turn> turns, index::RowId id) {
  const auto turn = std::ranges::find(turns, id, &index::Turn::id);
  if (turn->kind == index::TurnKind::refusal || text::has_cue("correcting", turn->text)) return true;
  return turn != turns.begin() &&
         (turn[-1].kind == index::TurnKind::interrupt || turn[-1].outcome == index::Outcome::refused);
}

class RuleMatcher {
 public:
  RuleMatcher(const index::Vocabulary& vocabulary, const Replay& replay)
      : vocabulary_(vocabulary), reader_(vocabulary) {
    for (const auto& [id, rule] : replay.rules) {
      rules_.add(
          {.match = {.kind = gate::MatchKind::memory, .text = rule.memory.value, .id = id}, .lead = rule.memory.key});
      if (const auto rejected = text::find_cue("rejected_command", rule.memory.value)) {
        rejected_.emplace_back(id, ascii_lower(rejected->first_group()) + " ");
      }
    }
  }

  std::vector<Encounter> encounters(const index::Source& source, std::span<const index::Turn> turns) {
    std::vector<Encounter> found;
    add_statements(source, turns, found);
    for (const auto& turn : turns) {
      if (turn.kind != index::TurnKind::command || turn.outcome == index::Outcome::ok ||
          turn.outcome == index::Outcome::none)
        continue;
      const auto steps = text::steps_of(turn.text, source.cwd);
      for (const auto& [rule, command] : rejected_) {
        const std::string& start = command;
        const auto runs_it = [&](const text::ShellStep& step) {
          return ascii_lower(step.command + " ").starts_with(start);
        };
        if (std::ranges::any_of(steps, runs_it)) found.push_back({rule, turn.time});
      }
    }
    return found;
  }

 private:
  void add_statements(const index::Source& source, std::span<const index::Turn> turns, std::vector<Encounter>& found) {
    // One for each rule and wording: a message that is interrupted and sent again is said once.
    std::set<std::pair<std::string, std::string>> seen;
    for (const auto& candidate : rules::candidates_by_rules(vocabulary_, source, turns)) {
      const index::Evidence& said = candidate.evidence;
      if (said.origin != index::Origin::person) continue;
      const auto matches = rules_.matches(reader_.read(candidate.value));
      for (const auto& match : matches) {
        const bool counted = std::ranges::any_of(
            found, [&](const Encounter& other) { return other.rule == match.id && other.said->turn == said.turn; });
        if (match.tie != gate::Tie::repeats || counted || !seen.emplace(match.id, candidate.value).second) continue;
        found.push_back({match.id, said.time, said, is_correction(turns, said.turn)});
      }
    }
  }

  const index::Vocabulary& vocabulary_;
  gate::ClaimReader reader_;
  gate::Collection rules_{reader_, gate::Against::memory};
  std::vector<std::pair<std::string, std::string>> rejected_;  // a rule, and how the commands that it rules out start
};

void count(const std::vector<Encounter>& encounters, const std::string& rule, Friction& friction) {
  ++friction.conversations;
  for (const auto& encounter : encounters) {
    if (encounter.rule == rule) ++(encounter.said ? friction.corrections : friction.failures);
  }
}

RuleRecord record_of(const index::Project& project, const ReplayedRule& rule) {
  return {.project = project.root,
          .id = rule.memory.id,
          .key = rule.memory.key,
          .value = rule.memory.value,
          .published = rule.published,
          .tokens = estimate_tokens(publish::item_of(rule.memory).text)};
}

}  // namespace

void add_friction(index::Database& db, const index::Vocabulary& vocabulary, const index::Project& project,
                  const Replay& replay, Backtest& result) {
  if (replay.conversations.empty()) return;
  ++result.projects;
  result.already_written += replay.already_written;
  std::vector<RuleRecord> records;
  records.reserve(replay.rules.size());
  for (const auto& [id, rule] : replay.rules) records.push_back(record_of(project, rule));

  RuleMatcher matcher(vocabulary, replay);
  for (const auto& [source, block, block_tokens] : replay.conversations) {
    const auto turns = index::turns_of(db, source.id);
    ++result.conversations;
    result.conversations_with_block += block.empty() ? 0 : 1;
    result.total_tokens += block_tokens;
    result.turns += std::ranges::count_if(
        turns, [](const index::Turn& turn) { return turn.is_typed() && turn.origin == index::Origin::person; });

    const auto encounters = matcher.encounters(source, turns);
    for (const auto& encounter : encounters) {
      if (!encounter.said || !contains(block, encounter.rule)) continue;
      const ReplayedRule& rule = replay.rules.at(encounter.rule);
      result.repeats.push_back({project.root, encounter.rule, rule.memory.value, rule.first, *encounter.said,
                                encounter.is_correction, block_tokens});
    }
    for (auto& record : records) {
      if (source.started <= record.published) count(encounters, record.id, record.before);
      if (contains(block, record.id)) count(encounters, record.id, record.after);
    }
  }
  std::ranges::move(records, std::back_inserter(result.rules));
}

}  // namespace cm::night
