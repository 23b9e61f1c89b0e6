#include "stages/gate/clash.h"

#include <algorithm>
#include <set>

#include "base/error.h"

namespace cm {
namespace {

// How much of what one statement rules out the other must have.
constexpr double negated_share = 0.6;

// Each is a term or a literal.
Clash clash_of(ClashKind kind, const auto& ours, const auto& theirs) {
  return {kind,
          fmt::format("{} against {}", ours.written, theirs.written),
          {ours.first, ours.last},
          {theirs.first, theirs.last}};
}

bool counts(const ClaimTerm& term) {
  return !term.is_light && !term.reverses;
}

bool has_reversal(const Claim& claim, int clause) {
  return std::ranges::any_of(claim.terms,
                             [&](const ClaimTerm& term) { return term.reverses && term.clause == clause; });
}

// "Never delete migrations" asks for nothing, except against a statement that deletes them.
bool asks_for(const Claim& claim, const std::string& text, bool against_reversal) {
  return std::ranges::any_of(claim.terms, [&](const ClaimTerm& term) {
    return term.stance == Stance::positive && term.text == text &&
           (against_reversal || !has_reversal(claim, term.clause));
  });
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
    shared += term.weight * other.credit_for(term.text);
    asked_for = asked_for || (counts(term) && !denied_too && asks_for(other, term.text, has_reversal(claim, clause)));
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

bool names_purpose(const Claim& claim, const Family& family) {
  return std::ranges::any_of(family.uses, [&](const auto& purpose) { return claim.has(purpose); });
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
      found.push_back(clash_of(ClashKind::rival, ours, *theirs));
      found.back().is_explicit = names_purpose(left, *family) || names_purpose(right, *family);
    }
  }
  return found;
}

bool is_unmatched(const Literal& literal, const Claim& other) {
  if (literal.kind == LiteralKind::name && other.literals.empty() && contains(other.wording, literal.text))
    return false;
  return std::ranges::none_of(other.literals, [&](const Literal& theirs) { return agree(literal, theirs); });
}

bool may_clash(const Literal& ours, const Literal& theirs) {
  if (ours.kind != theirs.kind || ours.kind == LiteralKind::flag || ours.is_proper != theirs.is_proper) return false;
  if (ours.kind == LiteralKind::number) {
    const auto is_address = [](const Literal& number) { return std::ranges::count(number.text, '.') == 3; };
    return is_address(ours) == is_address(theirs) &&
           (ours.unit == theirs.unit || ours.unit.empty() || theirs.unit.empty());
  }
  return ours.stance != Stance::negative && theirs.stance != Stance::negative &&
         (ours.is_proper ? ours.is_value && theirs.is_value : ours.is_value || theirs.is_value);
}

void add_literal_clashes(const Claim& left, const Claim& right, std::vector<Clash>& found) {
  for (const auto& ours : left.literals) {
    if (!is_unmatched(ours, right)) continue;
    for (const auto& theirs : right.literals) {
      if (!may_clash(ours, theirs) || !is_unmatched(theirs, left)) continue;
      const ClashKind kind = ours.kind == LiteralKind::number ? ClashKind::number
                             : ours.kind == LiteralKind::path ? ClashKind::path
                                                              : ClashKind::name;
      found.push_back(clash_of(kind, ours, theirs));
      found.back().is_explicit = !ours.unit.empty() && ours.unit == theirs.unit;
    }
  }
}

// A name that no list has is taken for a rival of the other statement's tool, if it is picked for what that is for.
std::optional<std::pair<const Literal*, const ClaimTerm*>> unlisted_rival(const Claim& claim, const Claim& other) {
  for (const auto& name : claim.literals) {
    if (!name.is_proper || !name.is_value || name.stance == Stance::negative || contains(other.wording, name.text))
      continue;
    for (const auto& tool : other.terms) {
      if (!tool.is_tool || tool.stance == Stance::negative || claim.allows(tool.text)) continue;
      if (std::ranges::any_of(tool.families, &Family::is_scope)) continue;
      if (std::ranges::any_of(tool.families, [&](const Family* family) { return names_purpose(claim, *family); })) {
        return std::pair(&name, &tool);
      }
    }
  }
  return std::nullopt;
}

void add_unlisted_rivals(const Claim& left, const Claim& right, std::vector<Clash>& found) {
  if (const auto pair = unlisted_rival(left, right))
    found.push_back(clash_of(ClashKind::name, *pair->first, *pair->second));
  if (const auto pair = unlisted_rival(right, left))
    found.push_back(clash_of(ClashKind::name, *pair->second, *pair->first));
}

}  // namespace

std::vector<Clash> clashes_between(const Claim& left, const Claim& right) {
  std::vector<Clash> found = differing_members(left, right, false);
  add_literal_clashes(left, right, found);
  add_unlisted_rivals(left, right, found);
  if (rules_out(left, right) || rules_out(right, left)) found.push_back({ClashKind::negation, "negated"});
  return found;
}

std::vector<Clash> scopes_apart(const Claim& left, const Claim& right) {
  return differing_members(left, right, true);
}

}  // namespace cm
