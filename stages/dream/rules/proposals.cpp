// Decisions that the agent worded and a person accepted. The agent may have read its words on any web page, and "yes"
// is cheap, so these wait in the pool until they are reviewed.
#include <fmt/format.h>

#include <optional>

#include "stages/dream/rules/extractors.h"
#include "stages/dream/rules/statement_finder.h"
#include "stages/dream/rules/wording.h"
#include "text/cues.h"
#include "text/prose.h"

namespace cm::rules {
namespace {

constexpr double accepted_confidence = 0.3;
constexpr size_t longest_acceptance = 60;

// Nothing if the reply makes several: then "yes" does not say which.
std::optional<std::string> sole_proposal(std::string_view reply) {
  const std::string unmarked = replace_all(reply, "**", "");
  std::optional<std::string> found;
  for (const auto& sentence : text::typed_sentences(unmarked)) {
    const auto proposal = text::find_cue("proposal", sentence.text);
    if (!proposal) continue;
    const std::string order = text::rewrite_by_cues("proposal_wording", std::string(proposal->first_group()));
    const auto statements = find_statements(order);
    if (statements.empty() || !is_plain_statement(statements.front().value)) continue;
    if (found) return std::nullopt;
    found = statements.front().value;
  }
  return found;
}

// "Which database should we use?", answered "PostgreSQL (Recommended)".
std::optional<std::string> chosen_option(const index::Turn& answer) {
  auto subject = text::find_cue("which_question", answer.detail);
  const auto option = text::find_cue("named_option", answer.text);
  if (!subject || !option) return std::nullopt;
  std::erase(subject->groups, std::string_view());
  const std::string purpose = subject->groups.size() > 1 ? std::string(subject->groups[1]) : "";
  const std::string value = fmt::format("use {} as the {}{}", option->first_group(), subject->first_group(), purpose);
  return is_hanging(value) ? std::nullopt : std::optional(as_sentence(value));
}

}  // namespace

Candidates extract_accepted_proposals(const index::Source& source, std::span<const index::Turn> turns) {
  Candidates candidates;
  for (size_t index = 0; index < turns.size(); ++index) {
    const index::Turn& turn = turns[index];
    if (!turn.is_typed() || turn.text.size() > longest_acceptance) continue;
    std::optional<std::string> value;
    if (turn.kind == index::TurnKind::answer) {
      value = chosen_option(turn);
    } else if (index > 0 && turns[index - 1].kind == index::TurnKind::reply && text::has_cue("accepting", turn.text)) {
      value = sole_proposal(turns[index - 1].text);
    }
    if (!value) continue;
    candidates.push_back({.value = std::move(*value),
                          .evidence = index::evidence_from(source, turn, turn.text, turn.origin, index::Grade::guess,
                                                           accepted_confidence)});
  }
  return candidates;
}

}  // namespace cm::rules
