#include "stages/gate/compare.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "stages/gate/clash.h"
#include "stages/gate/tune.h"

namespace cm {
namespace {

TUNE(rarity_power, 1.0);
TUNE(opposed_credit, 0.5);
TUNE(foreign_weight, 0.5);
TUNE(known_power, 0.15);
TUNE(dup_line, 0.45);
TUNE(dup_memory, 0.62);
TUNE(con_line, 0.5);
TUNE(con_neg, 0.45);
TUNE(con_name, 0.6);
TUNE(con_low, 0.55);
TUNE(con_high, 0.75);
TUNE(rival_bridge, 1.0);
TUNE(value_bridge, 0.3);

struct Overlap {
  double shared = 0;
  double total = 0;

  double share(double bridge = 0) const { return total + bridge > 0 ? (shared + bridge) / (total + bridge) : 0; }
};

class Pair {
 public:
  Pair(const Claim& candidate, const Claim& known, const TfIdf& collection)
      : candidate_(candidate), known_(known), collection_(collection) {}

  // How much of the candidate the known statement has, and the reverse. A clash leaves its own words out.
  Overlap forward(const Clash* clash = nullptr) const {
    return overlap(candidate_, known_, clash != nullptr ? &clash->left : nullptr);
  }
  Overlap backward(const Clash* clash = nullptr) const {
    return overlap(known_, candidate_, clash != nullptr ? &clash->right : nullptr);
  }

 private:
  Overlap overlap(const Claim& claim, const Claim& other, const WordRange* differing) const {
    const double rarest = collection_.weight({});
    Overlap result;
    std::set<std::string_view> seen;
    for (const auto& term : claim.terms) {
      if ((differing != nullptr && differing->holds(term)) || !seen.insert(term.text).second) continue;
      double weight = term.weight * std::pow(collection_.weight(term.text) / rarest, rarity_power);
      // An unlisted word cannot match its translation.
      if (!term.is_listed && claim.is_cjk != other.is_cjk && (term.text.front() & 0x80) != 0) weight *= foreign_weight;
      result.total += weight;
      result.shared += weight * credit(term, claim, other, differing == nullptr);
    }
    return result;
  }

  static double credit(const ClaimTerm& term, const Claim& claim, const Claim& other, bool minds_stance) {
    if (!other.has(term.text)) {
      const auto nearby = other.context.find(term.text);
      return nearby == other.context.end() ? 0 : nearby->second;
    }
    const bool opposed = (!claim.allows(term.text) && !other.has_as(term.text, Stance::negative) &&
                          other.has_as(term.text, Stance::positive)) ||
                         (!other.allows(term.text) && !claim.has_as(term.text, Stance::negative) &&
                          claim.has_as(term.text, Stance::positive));
    return minds_stance && opposed ? opposed_credit : 1;
  }

  const Claim& candidate_;
  const Claim& known_;
  const TfIdf& collection_;
};

double blend(double forward, double backward) {
  return std::pow(forward, 1 - known_power) * std::pow(std::max(backward, 0.02), known_power);
}

bool mentions(const Claim& claim, const std::string& term) {
  return claim.has(term) || claim.context.contains(term);
}

// A number, path, flag or tool that the known statement lacks is news, however alike the rest.
bool adds_detail(const Claim& candidate, const Claim& known) {
  for (const auto& literal : candidate.literals) {
    const auto same = [&](const Literal& other) { return agree(literal, other); };
    if (std::ranges::any_of(known.literals, same) || std::ranges::any_of(known.context_literals, same)) continue;
    const bool spelt_out = std::ranges::all_of(candidate.terms, [&](const ClaimTerm& term) {
      return !WordRange{literal.first, literal.last}.holds(term) || term.is_compound || term.weight < 0.3 ||
             mentions(known, term.text);
    });
    if (!spelt_out) return true;
  }
  return false;
}

bool same_words(const Clash& left, const Clash& right) {
  return left.left.first == right.left.first && left.right.first == right.right.first;
}

// How sure it is that the two are about the same thing, given where they differ; 0 if not sure enough.
double conflict_score(const Pair& pair, const Clash& clash, Against against) {
  const double bridge = clash.kind == ClashKind::rival      ? rival_bridge
                        : clash.kind == ClashKind::negation ? 0
                                                            : value_bridge;
  const Overlap ahead = pair.forward(&clash);
  if (clash.kind != ClashKind::rival && ahead.shared == 0) return 0;
  const double forward = ahead.share(bridge);
  const double backward = pair.backward(&clash).share(bridge);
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
  const Pair pair(candidate, known, collection);
  Comparison result{.similarity = blend(pair.forward().share(), pair.backward().share())};
  const auto scopes = scopes_apart(candidate, known);
  const auto clashes = clashes_between(candidate, known);
  double strongest = 0;
  for (const auto& clash : clashes) {
    if (!std::ranges::all_of(scopes, [&](const Clash& scope) { return same_words(scope, clash); })) continue;
    const double score = conflict_score(pair, clash, against);
    if (score <= strongest) continue;
    strongest = score;
    result.why = clash.why;
  }
  if (strongest > 0) return {Verdict::conflict, std::max(result.similarity, strongest * 0.9), result.why};
  const double needed = against == Against::memory ? dup_memory : dup_line;
  const bool differs = std::ranges::any_of(clashes, [](const Clash& clash) { return clash.kind != ClashKind::name; });
  if (result.similarity >= needed && scopes.empty() && !differs && !adds_detail(candidate, known)) {
    result.relation = Verdict::duplicate;
  }
  return result;
}

Comparison compare_statements(const ClaimReader& reader, std::string_view candidate, std::string_view known) {
  return compare(reader.read(candidate), reader.read(known), Against::memory, TfIdf());
}

}  // namespace cm
