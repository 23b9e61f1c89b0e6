#include "stages/gate/compare.h"

#include <algorithm>
#include <cmath>

#include "stages/gate/clash.h"

namespace cm {
namespace {

constexpr double rarity_power = 1.0;
constexpr double opposed_credit = 0.5;
constexpr double foreign_weight = 0.5;
constexpr double reversal_weight = 0.3;
constexpr double known_power = 0.15;
constexpr double dup_line = 0.45;
constexpr double dup_memory = 0.62;
constexpr double dup_swap = 0.72;
constexpr double con_line = 0.5;
constexpr double con_neg = 0.45;
constexpr double con_name = 0.6;
constexpr double con_low = 0.55;
constexpr double con_high = 0.75;
constexpr double rival_bridge = 1.0;
constexpr double value_bridge = 0.3;
constexpr double unit_bridge = 0.6;
constexpr double mood_penalty = 0.9;
constexpr double doubt = 0.0;
constexpr double miss_listed = 1.0;
constexpr double miss_tool = 1.0;

struct Overlap {
  double shared = 0;
  double total = 0;
  bool lacks_key_term = false;

  double share(double bridge = 0) const { return total + bridge > 0 ? (shared + bridge) / (total + bridge) : 0; }
};

bool is_against(const Claim& claim, const Claim& other, const std::string& term) {
  return !claim.allows(term) && !other.has_as(term, Stance::negative) && other.has_as(term, Stance::positive);
}

// How much of `claim` the other has. With `differing`, those words are left out and stances are not minded.
Overlap overlap(const Claim& claim, const Claim& other, const TfIdf& collection, const WordRange* differing = nullptr) {
  const double rarest = collection.weight({});
  Overlap result;
  for (auto term = claim.terms.begin(); term != claim.terms.end(); ++term) {
    if (differing != nullptr && differing->holds(*term)) continue;
    if (std::ranges::find(claim.terms.begin(), term, term->text, &ClaimTerm::text) != term) continue;
    double credit = other.credit_for(term->text);
    double weight = term->weight * std::pow(collection.weight(term->text) / rarest, rarity_power);
    // An unlisted word cannot match its translation.
    if (!term->is_listed && claim.is_cjk != other.is_cjk && term->text.front() < 0) weight *= foreign_weight;
    if (term->reverses && credit == 0) weight *= reversal_weight;
    if (credit == 0 && term->is_listed) weight *= term->is_tool ? miss_tool : miss_listed;
    if (differing == nullptr && credit == 1 &&
        (is_against(claim, other, term->text) || is_against(other, claim, term->text))) {
      credit = opposed_credit;
    }
    result.total += weight;
    result.shared += weight * credit;
    result.lacks_key_term = result.lacks_key_term || (credit == 0 && term->weight > 0.45 && !term->reverses);
  }
  return result;
}

double blend(double forward, double backward) {
  return std::pow(forward, 1 - known_power) * std::pow(std::max(backward, 0.02), known_power);
}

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

bool only_rules_out(const Claim& claim) {
  return rules_something_out(claim) && std::ranges::none_of(claim.terms, [](const ClaimTerm& term) {
           return term.stance == Stance::positive && !term.is_light;
         });
}

// "Use pnpm" is not said by every line that mentions pnpm.
bool only_picks(const Claim& claim) {
  const auto is_key = [](const ClaimTerm& term) { return term.weight > 0.45 && !term.is_compound; };
  const auto first = std::ranges::find_if(claim.terms, is_key);
  return first != claim.terms.end() && first->stance != Stance::negative &&
         std::all_of(first, claim.terms.end(),
                     [&](const ClaimTerm& term) { return !is_key(term) || term.first == first->first; });
}

bool same_words(const Clash& left, const Clash& right) {
  return left.left.first == right.left.first && left.right.first == right.right.first;
}

// Python and Go are scopes in "indent Python with 4 spaces" and rivals in "write scripts in Python".
bool survives_scopes(const Clash& clash, std::span<const Clash> clashes, std::span<const Clash> scopes, bool is_bare) {
  const auto same = [&](const Clash& other) { return same_words(clash, other); };
  return scopes.empty() ||
         ((clash.is_explicit || is_bare) && std::ranges::all_of(scopes, same) && std::ranges::all_of(clashes, same));
}

double bridge_of(const Clash& clash) {
  if (clash.kind == ClashKind::negation) return 0;
  return clash.kind == ClashKind::rival ? rival_bridge : clash.is_explicit ? unit_bridge : value_bridge;
}

// How sure it is that the two are about the same thing, apart from where they clash; 0 if not sure enough.
double conflict_score(const Overlap& ahead, const Overlap& behind, const Clash& clash, Against against) {
  if (clash.kind != ClashKind::rival && ahead.shared == 0) return 0;
  const double forward = ahead.share(bridge_of(clash));
  const double backward = behind.share(bridge_of(clash));
  const double score = blend(forward, backward);
  if (against == Against::memory) {
    return std::min(forward, backward) >= con_low && std::max(forward, backward) >= con_high ? score : 0;
  }
  return score >= (clash.kind == ClashKind::negation ? con_neg
                   : clash.kind == ClashKind::name   ? con_name
                                                     : con_line)
             ? score
             : 0;
}

}  // namespace

Comparison compare(const Claim& candidate, const Claim& known, Against against, const TfIdf& collection) {
  if (!candidate.wording.empty() && candidate.wording == known.wording) return {Verdict::duplicate, 1};
  const Overlap ahead = overlap(candidate, known, collection);
  const Overlap behind = overlap(known, candidate, collection);
  Comparison result{.similarity = blend(ahead.shared / (ahead.total + doubt + 1e-9), behind.share())};
  if (only_rules_out(candidate) && !rules_something_out(known)) result.similarity *= mood_penalty;

  if (only_picks(candidate)) result.similarity = std::min(result.similarity, behind.share());

  const auto scopes = scopes_apart(candidate, known);
  const auto clashes = clashes_between(candidate, known);
  double strongest = 0;
  for (const auto& clash : clashes) {
    const Overlap rest = overlap(candidate, known, collection, &clash.left);
    if (!survives_scopes(clash, clashes, scopes, rest.total < 0.5)) continue;
    const double score = conflict_score(rest, overlap(known, candidate, collection, &clash.right), clash, against);
    if (score <= strongest) continue;
    strongest = score;
    result.why = clash.why;
  }
  if (strongest > 0) return {Verdict::conflict, std::max(result.similarity, strongest * 0.9), result.why, true};

  const bool swaps_a_term = ahead.lacks_key_term && behind.lacks_key_term;
  const double needed = against == Against::instruction ? dup_line : swaps_a_term ? dup_swap : dup_memory;
  result.differs = !scopes.empty() || adds_detail(candidate, known) ||
                   std::ranges::any_of(clashes, [](const Clash& clash) { return clash.kind != ClashKind::name; });
  if (result.similarity >= needed && !result.differs) {
    result.relation = Verdict::duplicate;
  }
  return result;
}

Comparison compare_statements(const ClaimReader& reader, std::string_view candidate, std::string_view known) {
  return compare(reader.read(candidate), reader.read(known), Against::memory, TfIdf());
}

}  // namespace cm
