#include <algorithm>

#include "stages/dream/extractors.h"
#include "stages/dream/statement_finder.h"

namespace cm {

Candidates extract_statements(const Source& source, std::span<const Turn> turns) {
  Candidates candidates;
  bool stopped = false;  // the person has stopped the agent, and has not yet said why
  for (const auto& turn : turns) {
    stopped = stopped || turn.kind == TurnKind::interrupt || turn.kind == TurnKind::refusal;
    if (!turn.is_typed()) continue;
    for (auto& statement : find_statements(turn.text, stopped)) {
      Candidate candidate{.value = std::move(statement.value),
                          .confidence = statement.confidence,
                          .evidence = evidence_from(source, turn, statement.quote, turn.origin)};
      // An answer is often one of the agent's own options, chosen for the task in hand.
      if (turn.kind == TurnKind::answer && candidate.confidence < 0.85) {
        candidate.confidence = std::min(candidate.confidence, review_confidence);
      }
      if (statement.of_one_task && candidate.confidence < review_confidence) {
        candidate.hold_reason = "sounds like part of one task";
      }
      if (!statement.stands_alone) candidate.hold_reason = "needs its conversation to be understood";
      candidates.push_back(std::move(candidate));
    }
    stopped = false;
  }
  return candidates;
}

}  // namespace cm
