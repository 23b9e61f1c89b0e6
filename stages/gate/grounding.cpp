#include "stages/gate/grounding.h"

#include <fmt/format.h>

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
constexpr size_t longest_receipt = 600;
constexpr size_t most_turns_weighed = 12;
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

std::string_view whole_sentences(std::string_view text, std::string_view quote) {
  std::string_view first = quote;
  std::string_view last = quote;
  for (const auto& sentence : text::typed_sentences(text)) {
    if (sentence.text.begin() < quote.begin() && sentence.text.end() > quote.begin()) first = sentence.text;
    if (sentence.text.begin() < quote.end() && sentence.text.end() > quote.end()) last = sentence.text;
  }
  const std::string_view whole = text::spanning(first, last);
  return whole.size() <= longest_receipt ? whole : whole_clauses(text, quote);
}

// Typed is not always written: logs, reviews and other people's words are pasted into prompts.
bool is_pasted(std::string_view text, std::string_view quote) {
  return std::ranges::none_of(text::typed_sentences(text), [&](const text::Sentence& sentence) {
    return !sentence.pasted && sentence.text.begin() < quote.end() && quote.begin() < sentence.text.end();
  });
}

// The part with "…" in place of the words that say the value, for and against the same things. Empty if it does not.
std::string frame_of(const Claim& value, const Claim& part) {
  size_t first = part.text->size();
  size_t end = 0;
  int unsaid = 0;
  int telling = 0;
  for (const ClaimTerm& term : value.terms) {
    const auto echo = std::ranges::find_if(part.terms, [&](const ClaimTerm& other) {
      return other.text == term.text && (other.stance == term.stance || term.stance == Stance::open);
    });
    telling += term.is_key() ? 1 : 0;
    if (echo == part.terms.end()) {
      unsaid += term.is_key() ? 1 : 0;
      continue;
    }
    const auto start = static_cast<size_t>(echo->written.data() - part.text->data());
    first = std::min(first, start);
    end = std::max(end, start + echo->written.size());
  }
  return end == 0 || 4 * unsaid > telling ? "" : part.text->substr(0, first) + "…" + part.text->substr(end);
}

// "Use redis" from "we stopped using redis", or from "why did you use redis?".
bool is_disowned(const ClaimReader& reader, const std::string& value, std::string_view clauses) {
  static const text::Patterns disowned("data/model/disowned.txt");
  const Claim claim = reader.read(value);
  auto parts = text::joined_parts_of(clauses);
  parts.push_back(clauses);
  return std::ranges::any_of(parts, [&](auto part) { return disowned.match(frame_of(claim, reader.read(part))); });
}

// Why this one turn cannot stand behind the value, whatever the others say.
std::string doubt_of_turn(const ClaimReader& reader, const std::string& value, const Citation& cited) {
  static const text::Patterns passing("data/model/passing.txt");
  const std::string& typed = cited.turns[cited.index].text;
  const std::string_view clauses = whole_clauses(typed, cited.quote);
  if (is_pasted(typed, cited.quote)) return "the quote seems to stand in pasted text";
  if (passing.match(clauses)) return "it was said as a musing, or for one occasion";
  if (is_disowned(reader, value, clauses)) return "the words around the quote question it, or put it in the past";
  // "Why did you amend?" is a reason never to amend.
  if (text::has_cue("question", whole_sentences(typed, cited.quote))) return {};
  const Comparison both = compare_statements(reader, value, clauses);
  return both.relation == index::Verdict::conflict ? fmt::format("it seems to contradict its own quote ({})", both.why)
                                                   : "";
}

std::string doubt_of_fact(const index::Vocabulary& vocabulary, const index::Candidate& fact,
                          const QuoteContext& grounds) {
  if (std::string reason = find_unsupported(vocabulary, fact.value, grounds); !reason.empty()) return reason;
  if (trim(fact.value).ends_with('?')) return "it is a question";
  for (const auto& glob : fact.paths) {
    std::string folder = glob.substr(0, glob.find('*'));
    if (folder.ends_with('/')) folder.pop_back();
    if (!contains(fold(grounds.said + grounds.around), fold(folder))) {
      return fmt::format("the conversation around the quote does not show \"{}\"", one_line(glob));
    }
  }
  return {};
}

// The key is published too. Without one, the memory gets a key made from its value.
bool is_plain_key(const index::Vocabulary& vocabulary, const index::Candidate& fact, const QuoteContext& grounds) {
  return split(one_line(fact.key), ' ').size() <= most_words_in_a_key &&
         find_new_detail(vocabulary, fact.key, grounds).empty();
}

index::Scope scope_said(const index::Candidate& fact, const QuoteContext& grounds) {
  static const text::Patterns everywhere("data/model/everywhere.txt");
  const bool is_unfounded = fact.scope == index::Scope::team ||
                            (fact.scope == index::Scope::global && !everywhere.match(grounds.said)) ||
                            (fact.scope == index::Scope::workspace && fact.paths.empty());
  return is_unfounded ? index::Scope::project : fact.scope;
}

}  // namespace

std::vector<Citation> citations_of(const index::Source& source, std::span<const index::Turn> turns,
                                   std::string_view quote) {
  std::vector<Citation> citations;
  for (size_t index = 0; index < turns.size(); ++index) {
    const auto found = turns[index].is_typed() && !turns[index].is_rewound()
                           ? text::find_quote(turns[index].text, quote)
                           : std::nullopt;
    if (found) citations.push_back({&source, turns, index, *found});
  }
  return citations;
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

std::vector<index::Candidate> ground(const index::Vocabulary& vocabulary, const ClaimReader& reader,
                                     const index::Candidate& fact, std::span<const Citation> citations,
                                     std::string_view established) {
  std::vector<index::Candidate> sightings;
  QuoteContext together{.around = std::string(established)};
  size_t weighed = 0;
  for (const Citation& cited : citations) {
    const index::Turn& turn = cited.turns[cited.index];
    const std::string_view receipt = whole_sentences(turn.text, cited.quote);
    index::Evidence& seen = sightings.emplace_back(fact).evidence;
    seen =
        index::evidence_from(*cited.source, turn, receipt, turn.origin, fact.evidence.grade, fact.evidence.confidence);
    seen.supersedes = fact.evidence.supersedes;
    seen.contradicts = fact.evidence.contradicts;
    seen.doubt = doubt_of_turn(reader, fact.value, cited);
    if (!seen.doubt.empty() || ++weighed > most_turns_weighed) continue;
    const QuoteContext own = grounds_of(cited.turns, cited.index, receipt);
    together.quote += own.quote + "\n";
    together.said += own.said + "\n";
    together.around += "\n" + own.around;
    together.takes_up = together.takes_up || own.takes_up;
  }
  const std::string doubt = weighed == 0 ? "" : doubt_of_fact(vocabulary, fact, together);
  const bool keeps_key = is_plain_key(vocabulary, fact, together);
  const index::Scope scope = scope_said(fact, together);
  for (auto& sighting : sightings) {
    index::Evidence& seen = sighting.evidence;
    if (seen.doubt.empty()) seen.doubt = doubt;
    if (!seen.doubt.empty()) seen.grade = std::min(seen.grade, index::Grade::likely);
    if (!keeps_key) sighting.key.clear();
    sighting.scope = scope;
  }
  return sightings;
}

}  // namespace cm::gate
