#include "tools/mcp/remember.h"

#include "base/error.h"
#include "index/sources.h"
#include "stages/gate/grounding.h"
#include "stages/read/read.h"

namespace cm::mcp {
namespace {

constexpr size_t conversations_searched = 5;  // several may be open at once
constexpr double quoted_confidence = 0.9;

// The turns are stored first, so that the night's dream knows this evidence and does not count it twice.
std::optional<index::Candidate> grounded(index::Store& store, const index::Location& location,
                                         const index::Vocabulary& vocabulary, const index::Candidate& quoted) {
  const gate::ClaimReader reader(vocabulary);
  for (const auto& latest : read::latest_conversations(store, location, conversations_searched)) {
    try {
      const index::Source source = read::fresh_source(store, latest.id);
      const std::vector<index::Turn> turns = index::turns_of(store.db(), source.id);
      const auto citations = gate::citations_of(source, turns, quoted.evidence.quote);
      if (citations.empty()) continue;
      index::Candidate candidate = gate::ground(vocabulary, reader, quoted, std::span(citations).last(1)).front();
      candidate.scope = quoted.scope;  // the caller has a person check a wide one
      return candidate;
    } catch (const Error& private_or_unreadable) {
      warn(private_or_unreadable.what());
    }
  }
  return std::nullopt;
}

}  // namespace

AgentsRequest remember_for_agent(index::Store& store, const index::Location& location,
                                 const review::Remembrance& request, const std::string& quote,
                                 const StopIfCancelled& stop_if_cancelled) {
  const index::Vocabulary vocabulary(store.db());
  index::Candidate candidate = review::candidate_for(store, vocabulary, location, request);
  candidate.evidence.source = "mcp";
  std::string remark;
  if (!quote.empty()) {
    index::Candidate quoted = candidate;
    quoted.evidence.quote = quote;
    quoted.evidence.grade = index::Grade::sure;
    quoted.evidence.confidence = quoted_confidence;
    const auto found = grounded(store, location, vocabulary, quoted);
    remark = found ? found->evidence.doubt : "the quote is in nothing that the user typed lately in this project";
    if (remark.empty() && found) candidate = *found;
  }
  // The words may be a person's, but how far they reach is the agent's guess.
  if (request.scope == index::Scope::team || request.scope == index::Scope::global) {
    candidate.evidence.grade = index::Grade::likely;
    candidate.evidence.doubt = fmt::format("an agent chose the {} scope", name_of(request.scope));
  }
  const index::Origin origin = candidate.evidence.origin;
  stop_if_cancelled();
  return {gate::admit(store, vocabulary, location, {candidate}).front(), origin, remark};
}

}  // namespace cm::mcp
