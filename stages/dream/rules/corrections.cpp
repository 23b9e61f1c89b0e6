// What a person meant, where that shows only beside the tool call that they stopped.
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "stages/dream/rules/extractors.h"
#include "stages/dream/rules/statement_finder.h"
#include "text/cues.h"
#include "text/shell.h"

namespace cm::rules {
namespace {

constexpr size_t longest_correction = 300;
constexpr double correction_confidence = 0.8;

bool is_call(const index::Turn& turn) {
  return turn.kind == index::TurnKind::command || turn.kind == index::TurnKind::write;
}

// The call that was refused or interrupted just before the turn at `index`.
const index::Turn* stopped_call(std::span<const index::Turn> turns, size_t index) {
  bool stopped = turns[index].kind == index::TurnKind::refusal;
  while (index > 0 && turns[index - 1].kind == index::TurnKind::interrupt) {
    stopped = true;
    --index;
  }
  if (index == 0 || !is_call(turns[index - 1])) return nullptr;
  return stopped || turns[index - 1].outcome == index::Outcome::refused ? &turns[index - 1] : nullptr;
}

// The program, its subcommand and its flags: "git push --force origin fix-12" gives "git push --force".
std::string command_name(const index::Source& source, const index::Turn& call) {
  const auto steps = text::steps_of(call.text, source.cwd);
  if (steps.size() != 1) return "";
  const auto name = text::find_cue("command_name", steps.front().command);
  return name ? std::string(name->whole) : "";
}

// "never run that" becomes "never run `git push --force`".
std::optional<index::Candidate> with_pointer_resolved(const index::Source& source, const index::Turn& turn,
                                                      const index::Turn& call) {
  const bool is_file = call.kind == index::TurnKind::write;
  const std::string name = is_file ? project_file(source, call.text) : command_name(source, call);
  const auto pointer = text::find_cue(is_file ? "file_pointer" : "command_pointer", turn.text);
  if (name.empty() || !pointer || pointer->first_group().empty()) return std::nullopt;
  const std::string_view words = pointer->first_group();
  std::string resolved = turn.text;
  resolved.replace(static_cast<size_t>(words.data() - turn.text.data()), words.size(),
                   fmt::format("{}`{}`", !is_file && text::is_english(turn.text) ? "run " : "", name));
  for (auto& statement : read_statements(resolved, {.stopped_agent = true})) {
    if (!statement.stands_alone || !contains(statement.value, name)) continue;
    if (statement.grade == index::Grade::retraction) continue;
    return index::Candidate{.category = index::Category::pitfalls,
                            .key = is_file ? Path(name).filename().string() : name,
                            .value = std::move(statement.value),
                            .evidence = index::evidence_from(source, turn, turn.text, turn.origin, statement.grade,
                                                             std::max(statement.confidence, correction_confidence))};
  }
  return std::nullopt;
}

// "pnpm!" between a stopped `npm install` and a `pnpm install` that works.
std::optional<index::Candidate> swapped_program(const index::Source& source, const index::Turn& turn,
                                                const index::Turn& call, std::span<const index::Turn> later) {
  const auto next =
      std::ranges::find_if(later, [](const index::Turn& each) { return is_call(each) || each.is_typed(); });
  if (call.kind != index::TurnKind::command || next == later.end() || next->kind != index::TurnKind::command ||
      next->outcome != index::Outcome::ok || text::has_cue("temporary", turn.text) ||
      text::has_cue("question", turn.text)) {
    return std::nullopt;
  }
  const std::string before(split(command_name(source, call), ' ').front());
  const std::string after(split(command_name(source, *next), ' ').front());
  if (before == after || !text::has_cue("tool", before) || !text::has_cue("tool", after)) return std::nullopt;
  if (!contains(ascii_lower(turn.text), after)) return std::nullopt;
  const auto said = read_statements(turn.text);
  if (std::ranges::any_of(
          said, [](const auto& each) { return each.grade == index::Grade::order || is_plain_statement(each.value); }))
    return std::nullopt;
  return index::Candidate{.value = fmt::format("Use {}, not {}.", after, before),
                          .evidence = index::evidence_from(source, turn, turn.text, turn.origin, index::Grade::guess,
                                                           correction_confidence)};
}

}  // namespace

Candidates extract_corrections(const index::Source& source, std::span<const index::Turn> turns) {
  Candidates candidates;
  for (size_t index = 0; index < turns.size(); ++index) {
    const index::Turn& turn = turns[index];
    const index::Turn* call =
        turn.is_typed() && turn.text.size() <= longest_correction ? stopped_call(turns, index) : nullptr;
    if (call == nullptr) continue;
    auto candidate = with_pointer_resolved(source, turn, *call);
    if (!candidate) candidate = swapped_program(source, turn, *call, turns.subspan(index + 1));
    if (candidate) candidates.push_back(std::move(*candidate));
  }
  return candidates;
}

}  // namespace cm::rules
