// A commit's message says what changed, in the imperative, so nearly every subject reads like a rule. Only two things
// are taken: one tool replacing another, and a rule spelt out in the body.
#include <fmt/core.h>

#include <algorithm>

#include "stages/dream/cues.h"
#include "stages/dream/extractors.h"
#include "stages/dream/statement_finder.h"

namespace cm {
namespace {

std::optional<Candidate> replacement_in(std::string_view subject) {
  auto match = find_cue("replacement", subject);
  if (!match) return std::nullopt;
  const std::string_view old_tool = match->first_group();
  const std::string_view new_tool = match->groups.back();
  const int known = (has_cue("tool", old_tool) ? 1 : 0) + (has_cue("tool", new_tool) ? 1 : 0);
  if (known == 0) return std::nullopt;
  // A subject that goes on, as in "… in the upload script", speaks of one place.
  const bool everywhere =
      trim(subject.substr(match->whole.size())).size() <= 1 || has_cue("pull_request_number", subject);
  return Candidate{.value = fmt::format("The project uses {}, not {}.", new_tool, old_tool),
                   .confidence = known == 2 && everywhere ? 0.72 : 0.5};
}

}  // namespace

Candidates extract_commit_messages(const Source& source, std::span<const Turn> turns) {
  Candidates candidates;
  for (const auto& turn : turns) {
    if (turn.kind != TurnKind::prompt) continue;
    const std::string_view message = turn.text;
    const std::string_view subject = trim(message.substr(0, message.find('\n')));
    if (auto candidate = replacement_in(subject)) {
      candidate->evidence = evidence_from(source, turn, subject, turn.origin);
      candidates.push_back(std::move(*candidate));
    }
    // Bodies are wrapped. The copy has the same offsets, so a quote can be taken from the original.
    std::string body(message.substr(std::min(message.find('\n'), message.size())));
    for (size_t at = 1; at + 1 < body.size(); ++at) {
      const bool wraps = body[at - 1] != '\n' && std::isalpha(static_cast<unsigned char>(body[at + 1])) != 0;
      if (body[at] == '\n' && wraps) body[at] = ' ';
    }
    const std::string_view original = message.substr(message.size() - body.size());
    for (auto& statement : find_statements(body)) {
      if (!statement.stands_alone || !contains({"marked", "absolute", "decided"}, statement.form)) continue;
      const auto quote =
          original.substr(static_cast<size_t>(statement.quote.data() - body.data()), statement.quote.size());
      candidates.push_back({.value = std::move(statement.value),
                            .confidence = std::min(statement.confidence, review_confidence),
                            .evidence = evidence_from(source, turn, quote, turn.origin)});
    }
  }
  return candidates;
}

}  // namespace cm
