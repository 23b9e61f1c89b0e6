#include "stages/review/by_agent.h"

#include "base/error.h"
#include "index/sources.h"
#include "stages/dream/grounding.h"
#include "stages/read/latest.h"
#include "stages/read/read.h"

namespace cm {
namespace {

constexpr size_t conversations_searched = 5;  // several may be open at once
constexpr double quoted_confidence = 0.9;

// The turns are stored first, so that the night's dream knows this evidence and does not count it twice.
std::optional<Candidate> grounded(Store& store, const Location& location, const Vocabulary& vocabulary,
                                  const Candidate& quoted) {
  const ClaimReader reader(vocabulary);
  for (const auto& latest : latest_conversations(store, location, conversations_searched)) {
    try {
      const Source source = fresh_source(store, latest.id);
      Candidate candidate = quoted;
      if (ground(vocabulary, reader, source, turns_of(store.db(), source.id), candidate).empty()) return candidate;
    } catch (const Error& private_or_unreadable) {
      warn(private_or_unreadable.what());
    }
  }
  return std::nullopt;
}

}  // namespace

AgentsRequest remember_for_agent(Store& store, const Location& location, const Remembrance& request,
                                 const std::string& quote) {
  const Vocabulary vocabulary(store.db());
  Candidate candidate = candidate_for(store, vocabulary, location, request);
  candidate.evidence.source = "mcp";
  std::string remark;
  if (!quote.empty()) {
    Candidate quoted = candidate;
    quoted.evidence.quote = quote;
    quoted.confidence = quoted_confidence;
    const auto found = grounded(store, location, vocabulary, quoted);
    remark = found ? found->hold_reason : "the quote is in nothing that the user typed lately in this project";
    if (remark.empty() && found) candidate = *found;
  }
  // The words may be a person's, but how far they reach is the agent's guess.
  if (request.scope == Scope::team || request.scope == Scope::global) {
    candidate.hold_reason = fmt::format("an agent chose the {} scope", name_of(request.scope));
  }
  const Origin origin = candidate.evidence.origin;
  return {Admission(store, vocabulary, location).admit(std::move(candidate)), origin, remark};
}

}  // namespace cm
