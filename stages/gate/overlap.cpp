#include "stages/gate/overlap.h"

#include <algorithm>

namespace cm {
namespace {

constexpr double opposed_credit = 0.5;   // for a term that one asks for and the other rules out
constexpr double kin_credit = 0.6;       // for a broader or narrower term
constexpr double foreign_weight = 0.5;   // an unlisted word cannot match its translation
constexpr double reversal_weight = 0.3;  // "remove unused imports" is "no unused imports"

bool is_against(const Claim& claim, const Claim& other, const std::string& term) {
  return !claim.allows(term) && !other.has_as(term, Stance::negative) && other.has_as(term, Stance::positive);
}

bool is_ascii(std::string_view term) {
  return static_cast<unsigned char>(term.front()) < 0x80;
}

}  // namespace

Overlap overlap(const Claim& claim, const Claim& other, const TfIdf& collection, const WordRange* differing) {
  const auto takes_part = [&](const ClaimTerm& term) { return differing == nullptr || !differing->holds(term); };
  const double rarest = collection.weight({});
  Overlap result;
  double gap = 0;
  for (auto term = claim.terms.begin(); term != claim.terms.end(); ++term) {
    const auto is_same = [&](const ClaimTerm& earlier) { return earlier.text == term->text && takes_part(earlier); };
    if (!takes_part(*term) || std::any_of(claim.terms.begin(), term, is_same)) continue;
    double credit = other.credit_for(term->text);
    if (credit == 0 && other.is_kin_of(term->text) && !term->is_in_path) credit = kin_credit;
    const bool is_missing = credit == 0;
    const bool only_negates = term->reverses && term->stance != Stance::open;
    double weight = term->weight * collection.weight(term->text) / rarest;
    if (!term->is_listed && claim.is_cjk != other.is_cjk && !is_ascii(term->text)) weight *= foreign_weight;
    if (only_negates && is_missing) weight *= reversal_weight;
    if (differing == nullptr && credit == 1 &&
        (is_against(claim, other, term->text) || is_against(other, claim, term->text))) {
      credit = opposed_credit;
    }
    result.total += weight;
    result.shared += weight * credit;
    if (is_missing || !term->is_light) gap = is_missing ? gap + weight : 0;
    result.longest_gap = std::max(result.longest_gap, gap);
    if (!term->is_key() || only_negates) continue;
    result.has_key_term = true;
    result.lacks_key_term = result.lacks_key_term || is_missing;
    result.lacks_listed_term = result.lacks_listed_term || (is_missing && term->is_listed);
    result.lacks_last_key_term = is_missing;
  }
  return result;
}

}  // namespace cm
