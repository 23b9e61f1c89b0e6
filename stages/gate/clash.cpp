#include "stages/gate/clash.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "stages/gate/tune.h"

namespace cm {
namespace {

// How much of what one statement rules out the other must have.
TUNE(negated_share, 0.6);

bool counts(const ClaimTerm& term) {
  return !term.is_light && !term.reverses;
}

// Whether `other` asks for what one clause of `claim` rules out.
bool contradicts_clause(const Claim& claim, int clause, const Claim& other) {
  double total = 0;
  double shared = 0;
  bool asked_for = false;
  for (const auto& term : claim.terms) {
    if (term.clause != clause || term.stance != Stance::negative || term.reverses) continue;
    const bool denied_too = other.has_as(term.text, Stance::negative);
    if (counts(term) && denied_too && !other.allows(term.text)) return false;
    // In "use bun test, not jest test", the word "test" is not what is ruled out.
    if (claim.has_as(term.text, Stance::positive)) continue;
    total += term.weight;
    if (other.has(term.text) || other.context.contains(term.text)) shared += term.weight;
    asked_for = asked_for || (counts(term) && !denied_too && other.has_as(term.text, Stance::positive));
  }
  return asked_for && shared >= negated_share * total;
}

bool rules_out(const Claim& claim, const Claim& other) {
  std::set<int> clauses;
  for (const auto& term : claim.terms) {
    if (term.stance == Stance::negative) clauses.insert(term.clause);
  }
  return std::ranges::any_of(clauses, [&](int clause) { return contradicts_clause(claim, clause, other); });
}

bool is_in(const ClaimTerm& term, const Family* family) {
  return std::ranges::find(term.families, family) != term.families.end();
}

bool share_a_member(const Claim& left, const Claim& right, const Family* family) {
  return std::ranges::any_of(left.terms, [&](const ClaimTerm& term) {
    return is_in(term, family) && (family->is_scope ? right.has(term.text) || right.context.contains(term.text)
                                                    : term.stance != Stance::negative && right.allows(term.text));
  });
}

std::vector<Clash> differing_members(const Claim& left, const Claim& right, bool scopes) {
  std::vector<Clash> found;
  for (const auto& ours : left.terms) {
    for (const Family* family : ours.families) {
      if (family->is_scope != scopes || (!scopes && ours.stance == Stance::negative)) continue;
      const auto theirs = std::ranges::find_if(right.terms, [&](const ClaimTerm& term) {
        return is_in(term, family) && (scopes || term.stance != Stance::negative);
      });
      if (theirs == right.terms.end() || share_a_member(left, right, family)) continue;
      found.push_back({ClashKind::rival,
                       fmt::format("{} against {}", ours.written, theirs->written),
                       {ours.first, ours.last},
                       {theirs->first, theirs->last},
                       family});
    }
  }
  return found;
}

bool is_unmatched(const Literal& literal, const Claim& other) {
  if (literal.kind == LiteralKind::name && other.wording.find(literal.text) != std::string::npos) return false;
  return std::ranges::none_of(other.literals, [&](const Literal& theirs) { return agree(literal, theirs); });
}

bool may_clash(const Literal& ours, const Literal& theirs) {
  if (ours.kind != theirs.kind || ours.kind == LiteralKind::flag) return false;
  if (ours.kind == LiteralKind::number) return ours.unit == theirs.unit || ours.unit.empty() || theirs.unit.empty();
  return ours.stance != Stance::negative && theirs.stance != Stance::negative && (ours.is_value || theirs.is_value);
}

void add_literal_clashes(const Claim& left, const Claim& right, std::vector<Clash>& found) {
  for (const auto& ours : left.literals) {
    if (!is_unmatched(ours, right)) continue;
    for (const auto& theirs : right.literals) {
      if (!may_clash(ours, theirs) || !is_unmatched(theirs, left)) continue;
      const ClashKind kind = ours.kind == LiteralKind::number ? ClashKind::number
                             : ours.kind == LiteralKind::path ? ClashKind::path
                                                              : ClashKind::name;
      found.push_back({kind,
                       fmt::format("{} against {}", ours.written, theirs.written),
                       {ours.first, ours.last},
                       {theirs.first, theirs.last}});
    }
  }
}

}  // namespace

std::vector<Clash> clashes_between(const Claim& left, const Claim& right) {
  std::vector<Clash> found = differing_members(left, right, false);
  add_literal_clashes(left, right, found);
  if (rules_out(left, right) || rules_out(right, left)) found.push_back({ClashKind::negation, "negated"});
  return found;
}

std::vector<Clash> scopes_apart(const Claim& left, const Claim& right) {
  return differing_members(left, right, true);
}

}  // namespace cm
