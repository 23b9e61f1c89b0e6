#include "stages/gate/compare.h"

#include <algorithm>
#include <cmath>

#include "stages/gate/alignment.h"
#include "stages/gate/clash.h"

namespace cm::gate {
namespace {

// The known statement may say much more than the candidate, so its own share counts for little.
constexpr double known_power = 0.15;
constexpr double mood_penalty = 0.9;  // for a candidate that only forbids, against a statement that forbids nothing

// The similarity that makes a duplicate. A memory's words are about as many as the candidate's, and it takes over the
// candidate's evidence, so it must be closer than a line of a file.
constexpr double repeats_line = 0.27;
constexpr double repeats_memory = 0.42;
// A paraphrase differs here and there. News comes in one piece, usually at the end, or takes another word's place.
constexpr double gap_cost = 0.27;
constexpr double last_term_cost = 0.11;
constexpr double swap_cost = 0.2;
constexpr double entry_cost = 0.12;  // any rule about a thing shares its words with the entry for it
constexpr double same_ban_gain = 0.1;

// How alike the words around a clash must be for a conflict.
constexpr double negates_line = 0.45;
constexpr double contradicts_line = 0.5;
constexpr double renames_line = 0.6;
constexpr double despite_swap = 0.55;
constexpr double memory_lower = 0.55;  // of the two directions
constexpr double memory_upper = 0.75;

// What the clash itself shows of a common subject, in the weight of terms.
constexpr double rival_bridge = 1.0;
constexpr double unit_bridge = 0.6;
constexpr double ban_bridge = 0.8;
constexpr double value_bridge = 0.3;

// Statements that align are at least this alike, however rare the word in which they differ.
constexpr double aligned_similarity = 0.6;

// The overlap in each direction.
struct Overlaps {
  Overlap ahead;  // of the candidate's terms
  Overlap behind;

  bool swaps_a_term() const { return ahead.lacks_key_term && behind.lacks_key_term; }
  double blend(double bridge = 0) const {
    return std::pow(ahead.share(bridge), 1 - known_power) * std::pow(std::max(behind.share(bridge), 0.02), known_power);
  }
};

// A number, path, flag or name that the known statement lacks is news, however alike the rest.
bool adds_detail(const Claim& candidate, const Claim& known) {
  return std::ranges::any_of(candidate.literals, [&](const Literal& literal) {
    const auto same = [&](const Literal& other) { return agree(literal, other); };
    if (std::ranges::any_of(known.literals, same) || std::ranges::any_of(known.context_literals, same)) return false;
    return std::ranges::any_of(candidate.terms, [&](const ClaimTerm& term) {
      return WordRange{literal.first, literal.last}.holds(term) && !term.is_compound && term.weight >= 0.3 &&
             known.credit_for(term.text) == 0;
    });
  });
}

bool rules_something_out(const Claim& claim) {
  return std::ranges::any_of(claim.terms, [](const ClaimTerm& term) { return term.stance == Stance::negative; });
}

bool share_a_ban(const Claim& left, const Claim& right) {
  return std::ranges::any_of(left.terms, [&](const ClaimTerm& term) {
    return term.stance == Stance::negative && term.is_key() && right.has_as(term.text, Stance::negative);
  });
}

bool only_rules_out(const Claim& claim) {
  return rules_something_out(claim) && std::ranges::none_of(claim.terms, [](const ClaimTerm& term) {
           return term.stance == Stance::positive && !term.is_light;
         });
}

// Two rules may share their subject and their condition: "before committing, run the linter", "…run the tests".
bool demands_something_else(const Claim& candidate, const Claim& known) {
  const auto is_demand = [](const ClaimTerm& term) {
    return term.stance != Stance::open && term.is_key() && !term.reverses;
  };
  const auto is_met = [&](const ClaimTerm& term) {
    return is_demand(term) && (known.credit_for(term.text) > 0 || known.is_kin_of(term.text));
  };
  return std::ranges::any_of(candidate.terms, is_demand) && std::ranges::none_of(candidate.terms, is_met);
}

// "Use pnpm" is not said by every line that mentions pnpm.
bool only_picks(const Claim& claim) {
  const auto is_key = [](const ClaimTerm& term) { return term.is_key() && !term.is_compound; };
  const auto first = std::ranges::find_if(claim.terms, is_key);
  if (first == claim.terms.end() || first->stance == Stance::negative || !claim.literals.empty()) return false;
  return std::all_of(first, claim.terms.end(),
                     [&](const ClaimTerm& term) { return !is_key(term) || term.first == first->first; });
}

// Python and Go are scopes in "indent Python with 4 spaces" and rivals in "write scripts in Python".
bool survives_scopes(const Clash& clash, std::span<const Clash> clashes, std::span<const Clash> scopes, bool is_bare) {
  const auto same_words = [&](const Clash& other) {
    return clash.left.first == other.left.first && clash.right.first == other.right.first;
  };
  return scopes.empty() || ((clash.is_explicit || is_bare) && std::ranges::all_of(scopes, same_words) &&
                            std::ranges::all_of(clashes, same_words));
}

double bridge_of(const Clash& clash, Against against) {
  if (clash.kind == ClashKind::negation) return clash.is_explicit && against == Against::instruction ? ban_bridge : 0;
  if (clash.kind == ClashKind::rival) return rival_bridge;
  return clash.is_explicit ? unit_bridge : value_bridge;
}

// How sure it is that the two are about the same thing, from the `rest` of their words; 0 if not sure enough.
double conflict_score(const Overlaps& rest, const Clash& clash, Against against) {
  if (clash.kind != ClashKind::rival && rest.ahead.shared == 0) return 0;
  const double bridge = bridge_of(clash, against);
  const double score = rest.blend(bridge);
  if (against == Against::memory) {
    const auto [lower, upper] = std::minmax({rest.ahead.share(bridge), rest.behind.share(bridge)});
    return lower >= memory_lower && upper >= memory_upper ? score : 0;
  }
  if (clash.kind == ClashKind::negation) return score >= negates_line ? score : 0;
  if (rest.swaps_a_term() && rest.ahead.share() < despite_swap) return 0;
  return score >= (clash.kind == ClashKind::name ? renames_line : contradicts_line) ? score : 0;
}

double similarity_of(const Claim& candidate, const Claim& known, const Overlaps& whole) {
  const bool differs_in_mood = only_rules_out(candidate) && !rules_something_out(known);
  const double similarity = whole.blend() * (differs_in_mood ? mood_penalty : 1);
  return only_picks(candidate) ? std::min(similarity, whole.behind.share()) : similarity;
}

// Alike but for one term each, which is no paraphrase: the vocabulary knows both, or there is little else to go on.
bool is_minimal_pair(const Overlaps& whole) {
  constexpr double frame_share = 0.45;
  constexpr double few_terms = 2.4;
  const bool are_listed = whole.ahead.lacks_listed_term && whole.behind.lacks_listed_term;
  return whole.swaps_a_term() && whole.behind.share() >= frame_share && (are_listed || whole.ahead.total <= few_terms);
}

// "Push to your branch" shares its verb with "never push to main", and nothing of its point.
bool asks_what_is_not_banned(const Claim& candidate, const Claim& known, const Overlaps& whole) {
  return whole.swaps_a_term() && only_rules_out(known) && !known.has_exception && !rules_something_out(candidate) &&
         !candidate.row.has.only;
}

double needed_to_repeat(const Claim& candidate, const Claim& known, const Overlaps& whole, Against against) {
  if (demands_something_else(candidate, known) || asks_what_is_not_banned(candidate, known, whole)) return 1;
  double needed = against == Against::instruction ? repeats_line : repeats_memory;
  if (whole.ahead.total > 0) needed += gap_cost * whole.ahead.longest_gap / whole.ahead.total;
  if (whole.ahead.lacks_last_key_term) needed += last_term_cost;
  if (against == Against::memory ? whole.swaps_a_term() : is_minimal_pair(whole)) needed += swap_cost;
  if (known.is_entry) needed += entry_cost;
  if (against == Against::instruction && share_a_ban(candidate, known)) needed -= same_ban_gain;
  return only_picks(candidate) ? std::max(needed, repeats_memory) : needed;
}

// For statements in any wording: by how much they share, and whether anything in them clashes.
Comparison compare_loosely(const Claim& candidate, const Claim& known, Against against, const index::TfIdf& collection,
                           bool shares_frame) {
  const Overlaps whole{overlap(candidate, known, collection), overlap(known, candidate, collection)};
  Comparison result{.similarity = similarity_of(candidate, known, whole)};

  const auto scopes = scopes_apart(candidate, known);
  const auto clashes = clashes_between(candidate, known);
  double strongest = 0;
  for (const auto& clash : clashes) {
    if (!shares_frame && clash.kind != ClashKind::number) continue;
    const Overlaps rest{overlap(candidate, known, collection, &clash.left),
                        overlap(known, candidate, collection, &clash.right)};
    const double score = conflict_score(rest, clash, against);
    if (score <= strongest || !survives_scopes(clash, clashes, scopes, !rest.ahead.has_key_term)) continue;
    if (are_about_different_kinds(candidate, known, clash)) continue;
    strongest = score;
    result.why = clash.why;
  }
  if (strongest > 0) return {index::Verdict::conflict, std::max(result.similarity, strongest * 0.9), result.why, true};

  result.differs = !scopes.empty() || adds_detail(candidate, known) ||
                   std::ranges::any_of(clashes, [](const Clash& clash) { return clash.kind != ClashKind::name; });
  result.needed = needed_to_repeat(candidate, known, whole, against);
  if (!result.differs && result.similarity >= result.needed) {
    result.relation = index::Verdict::duplicate;
  }
  return result;
}

Tie tie_of(const Alignment& aligned, index::Verdict loosely) {
  // A few words are found in any long line.
  const bool is_buried = aligned.tie == Tie::repeats && !aligned.is_whole && loosely != index::Verdict::duplicate;
  if (aligned.tie && !is_buried) return *aligned.tie;
  if (loosely == index::Verdict::fresh) return aligned.is_contained ? Tie::resembles : Tie::none;
  return loosely == index::Verdict::conflict || !aligned.change.empty() ? Tie::differs : Tie::resembles;
}

}  // namespace

Comparison compare(const Claim& candidate, const Claim& known, Against against, const index::TfIdf& collection) {
  if (!candidate.wording.empty() && candidate.wording == known.wording) {
    return {.relation = index::Verdict::duplicate, .similarity = 1, .tie = Tie::repeats};
  }
  const Alignment aligned = align(candidate, known);
  Comparison result = compare_loosely(candidate, known, against, collection, aligned.shares_frame);
  result.tie = tie_of(aligned, result.relation);
  const bool conflicts = result.tie >= Tie::differs;
  result.relation = conflicts                 ? index::Verdict::conflict
                    : result.tie == Tie::none ? index::Verdict::fresh
                                              : index::Verdict::duplicate;
  if (!conflicts) result.why.clear();
  if (conflicts && result.why.empty()) result.why = aligned.change;
  if (result.tie != Tie::none && aligned.tie) result.similarity = std::max(result.similarity, aligned_similarity);
  result.differs =
      result.relation != index::Verdict::duplicate && (result.differs || aligned.tie || !aligned.change.empty());
  return result;
}

Comparison compare_statements(const ClaimReader& reader, std::string_view candidate, std::string_view known) {
  return compare(reader.read(candidate), reader.read(known), Against::memory, index::TfIdf());
}

}  // namespace cm::gate
