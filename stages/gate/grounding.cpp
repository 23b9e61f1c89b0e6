#include "stages/gate/grounding.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/unicode.h"
#include "index/sources.h"
#include "stages/gate/compare.h"
#include "stages/gate/support.h"
#include "text/cues.h"
#include "text/prose.h"
#include "text/quote.h"

namespace cm::gate {
namespace {

constexpr int typed_turns_before = 3;
constexpr size_t longest_context_turn = 6000;
constexpr size_t most_words_in_a_key = 5;

std::string text_around(std::span<const index::Turn> turns, size_t index) {
  size_t first = index;
  for (int typed = 0; first > 0 && typed < typed_turns_before;) typed += turns[--first].is_typed() ? 1 : 0;
  std::string text;
  for (size_t at = first; at < turns.size(); ++at) {
    text += shorten(turns[at].text, longest_context_turn) + "\n";
    if (!turns[at].is_typed()) continue;
    text += turns[at].detail + "\n";
    if (at > index) break;
  }
  return text;
}

QuoteContext grounds_of(std::span<const index::Turn> turns, size_t index, std::string_view quote) {
  static const text::Patterns points_back("data/model/points_back.txt");
  const index::Turn& turn = turns[index];
  const bool refers = points_back.match(turn.text);
  QuoteContext grounds{std::string(quote), turn.text, text_around(turns, index), refers || index::accepts_reply(turn)};
  if (grounds.takes_up) grounds.said += fmt::format("\n{}", index::reply_before(turns, index));
  if (!refers) return grounds;
  if (const index::Turn* call = index::refused_call(turns, index)) grounds.said += "\n" + call->text;
  while (index-- > 0) {
    if (!turns[index].is_typed()) continue;
    grounds.said += "\n" + turns[index].text;
    break;
  }
  return grounds;
}

// A quote can be cut out of its opposite: "use yarn" from "do not use yarn". `quote` points into `text`.
std::string_view whole_clauses(std::string_view text, std::string_view quote) {
  std::string_view first = quote;
  std::string_view last = quote;
  for (const auto& sentence : text::typed_sentences(text)) {
    for (const auto clause : text::clauses_of(sentence.text)) {
      if (clause.begin() < quote.begin() && clause.end() > quote.begin()) first = clause;
      if (clause.begin() < quote.end() && clause.end() > quote.end()) last = clause;
    }
  }
  return text::spanning(first, last);
}

// Typed is not always written: logs, reviews and other people's words are pasted into prompts.
bool is_pasted(std::string_view text, std::string_view quote) {
  return std::ranges::none_of(text::typed_sentences(text), [&](const text::Sentence& sentence) {
    return !sentence.pasted && sentence.text.begin() < quote.end() && quote.begin() < sentence.text.end();
  });
}

std::string reason_to_hold(const index::Vocabulary& vocabulary, const ClaimReader& reader,
                           const index::Candidate& candidate, const QuoteContext& grounds, std::string_view typed,
                           std::string_view quote) {
  static const text::Patterns passing("data/model/passing.txt");
  const std::string_view clauses = whole_clauses(typed, quote);
  if (is_pasted(typed, quote)) return "the quote seems to stand in pasted text";
  if (passing.match(clauses)) return "it was said as a musing, or for one occasion";
  if (std::string reason = find_unsupported(vocabulary, candidate.value, grounds); !reason.empty()) return reason;
  if (const Comparison both = compare_statements(reader, candidate.value, clauses);
      both.relation == index::Verdict::conflict) {
    return fmt::format("it seems to contradict its own quote ({})", both.why);
  }
  if (trim(candidate.value).ends_with('?')) return "it is a question";
  for (const auto& glob : candidate.paths) {
    std::string folder = glob.substr(0, glob.find('*'));
    if (folder.ends_with('/')) folder.pop_back();
    if (!contains(fold(grounds.said + grounds.around), fold(folder))) {
      return fmt::format("the conversation around the quote does not show \"{}\"", one_line(glob));
    }
  }
  return {};
}

// The key is published too. Without one, the memory gets a key made from its value.
bool is_plain_key(const index::Vocabulary& vocabulary, const index::Candidate& candidate, const QuoteContext& grounds) {
  return split(one_line(candidate.key), ' ').size() <= most_words_in_a_key &&
         find_new_detail(vocabulary, candidate.key, grounds).empty();
}

std::string explain_refusal(const index::Vocabulary& vocabulary, std::span<const index::Turn> turns,
                            const std::string& quote) {
  constexpr size_t shown_bytes = 300;
  const index::Turn* closest = nullptr;
  double best = 0.5;
  for (const index::Turn& turn : turns) {
    const double share = turn.is_typed() ? share_of_terms(vocabulary, quote, turn.text) : 0;
    if (share >= best) std::tie(closest, best) = std::pair(&turn, share);
  }
  if (std::ranges::any_of(turns, [&](const index::Turn& turn) {
        return text::find_quote(turn.is_typed() ? turn.detail : turn.text, quote).has_value();
      })) {
    return "the quote is the assistant's, a tool's or pasted text, not the person's. Quote what the person typed (if "
           "they accepted a proposal, their acceptance), or drop this memory";
  }
  std::string advice =
      "the quote is in nothing that the person typed in this source. Copy one unbroken stretch of their words exactly, "
      "typos included, or drop this memory";
  if (closest == nullptr) return advice;
  return fmt::format("{}. The closest turn is: {}", advice, shorten(one_line(closest->text), shown_bytes));
}

}  // namespace

std::string ground(const index::Vocabulary& vocabulary, const ClaimReader& reader, const index::Source& source,
                   std::span<const index::Turn> turns, index::Candidate& candidate) {
  const index::Candidate given = candidate;
  // Of several turns that hold the quote, the last one that supports the value.
  for (size_t index = turns.size(); index-- > 0;) {
    const index::Turn& turn = turns[index];
    const auto quote = turn.is_typed() ? text::find_quote(turn.text, given.evidence.quote) : std::nullopt;
    if (!quote) continue;
    const QuoteContext grounds = grounds_of(turns, index, *quote);
    const std::string hold = reason_to_hold(vocabulary, reader, given, grounds, turn.text, *quote);
    if (!hold.empty() && candidate.evidence.turn != 0) continue;
    const index::Grade grade = hold.empty() ? given.evidence.grade : index::Grade::likely;
    candidate.evidence = index::evidence_from(source, turn, *quote, turn.origin, grade, given.evidence.confidence);
    candidate.evidence.doubt = hold;
    candidate.evidence.supersedes = given.evidence.supersedes;
    candidate.key = is_plain_key(vocabulary, given, grounds) ? given.key : "";
    if (hold.empty()) break;
  }
  return candidate.evidence.turn != 0 ? "" : explain_refusal(vocabulary, turns, given.evidence.quote);
}

}  // namespace cm::gate
