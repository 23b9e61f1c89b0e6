#include "stages/gate/clash.h"

#include <algorithm>
#include <set>

#include "base/error.h"

namespace cm::gate {
namespace {

// How much of what one statement rules out the other must have. A known line often forbids several things in one
// breath.
constexpr double forbidden_share = 0.6;
constexpr double denied_share = 0.7;
constexpr double negated_light = 0.5;  // what a light word counts for in that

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

// Whether `other` asks, word for word, for what a clause rules out and `claim` does not ask for. This tells apart
// what has the same terms: "python3, not python", "cargo nextest, not cargo test, for tests".
bool asks_verbatim(const Claim& claim, int clause, const Claim& other) {
  std::vector<std::string_view> banned;
  for (const auto& term : claim.terms) {
    if (term.clause == clause && term.stance == Stance::negative) banned.push_back(term.written);
  }
  const auto asks = [&](const Claim& asker) {
    const auto is_asked = [](const ClaimTerm& term, std::string_view written) {
      return term.stance == Stance::positive && term.written == written;
    };
    return !std::ranges::search(asker.terms, banned, is_asked).empty();
  };
  return asks(other) && !asks(claim);
}

// How much of what one clause of `claim` rules out `other` asks for, from 0 to 1.
double share_asked_for(const Claim& claim, int clause, const Claim& other) {
  double total = 0;
  double shared = 0;
  bool asked_for = false;
  const bool has_alternative = std::ranges::any_of(claim.terms, [&](const ClaimTerm& term) {
    return term.clause == clause && term.is_alternative && other.has(term.text);
  });
  for (const auto& term : claim.terms) {
    if (term.clause != clause || term.stance != Stance::negative || term.reverses) continue;
    const bool denied_too = other.has_as(term.text, Stance::negative);
    if (counts(term) && denied_too && !other.allows(term.text)) return 0;
    // In "use bun test, not jest test", the word "test" is not what is ruled out.
    if (claim.has_as(term.text, Stance::positive)) continue;
    if (has_alternative && term.is_alternative && !other.has(term.text)) continue;
    const double weight = term.weight * (term.is_light ? negated_light : 1);
    total += weight;
    shared += weight * other.credit_for(term.text);
    asked_for = asked_for || (counts(term) && !denied_too && asks_for(other, term.text, has_reversal(claim, clause)));
  }
  if (total == 0) return asks_verbatim(claim, clause, other) ? 1 : 0;
  return asked_for ? shared / total : 0;
}

// "Replies must not have emoji" says nothing against emoji elsewhere.
bool shares_subject(const Claim& claim, int clause, const Claim& other) {
  const auto is_subject = [&](const ClaimTerm& term) {
    return term.clause == clause && term.stance == Stance::open && term.is_key() && (term.is_listed || !claim.is_cjk);
  };
  return std::ranges::none_of(claim.terms, is_subject) || std::ranges::any_of(claim.terms, [&](const ClaimTerm& term) {
           return is_subject(term) && other.credit_for(term.text) > 0;
         });
}

// The most that `other` asks for of anything that `claim` rules out.
double share_ruled_out(const Claim& claim, const Claim& other) {
  // "Don't export it unless it is needed" is "export only what is needed".
  if (claim.has_exception && contains(other.wording, " only")) return 0;
  std::set<int> clauses;
  for (const auto& term : claim.terms) {
    if (term.stance == Stance::negative) clauses.insert(term.clause);
  }
  double most = 0;
  for (const int clause : clauses) {
    if (shares_subject(claim, clause, other)) most = std::max(most, share_asked_for(claim, clause, other));
  }
  return most;
}

bool names_purpose(const Claim& claim, const Family& family) {
  return std::ranges::any_of(family.uses, [&](const auto& purpose) { return claim.has(purpose); });
}

bool share_a_member(const Claim& left, const Claim& right, const Family* family) {
  return std::ranges::any_of(left.terms, [&](const ClaimTerm& term) {
    return term.is_in(family) && (family->is_scope() ? right.has(term.text) || right.context.contains(term.text)
                                                     : term.stance != Stance::negative && right.allows(term.text));
  });
}

std::vector<Clash> differing_members(const Claim& left, const Claim& right, bool scopes) {
  const auto picks = [&](const ClaimTerm& term) { return scopes ? !term.is_in_path : term.stance != Stance::negative; };
  std::vector<Clash> found;
  for (const auto& ours : left.terms) {
    for (const Family* family : ours.families) {
      if (family->is_scope() != scopes || !picks(ours)) continue;
      if (family->kind == Family::Kind::choices && !(names_purpose(left, *family) && names_purpose(right, *family)))
        continue;
      const auto theirs =
          std::ranges::find_if(right.terms, [&](const ClaimTerm& term) { return term.is_in(family) && picks(term); });
      if (theirs == right.terms.end() || share_a_member(left, right, family)) continue;
      found.push_back(clash_of(ClashKind::rival, ours, *theirs));
      found.back().is_explicit = names_purpose(left, *family) || names_purpose(right, *family);
    }
  }
  return found;
}

bool is_unmatched(const Literal& literal, const Claim& other) {
  const bool may_be_plain = literal.is_proper || (literal.kind == LiteralKind::name && other.literals.empty());
  if (may_be_plain &&
      contains(other.wording, literal.text.substr(0, literal.is_proper ? literal.text.find('-') : std::string::npos)))
    return false;
  return std::ranges::none_of(other.literals, [&](const Literal& theirs) { return agree(literal, theirs); });
}

bool may_clash(const Literal& ours, const Literal& theirs) {
  if (ours.kind != theirs.kind || ours.kind == LiteralKind::flag || ours.is_proper != theirs.is_proper) return false;
  if (ours.kind == LiteralKind::number) {
    const auto is_address = [](const Literal& number) { return std::ranges::count(number.text, '.') == 3; };
    // The 32 of STM32 is no amount.
    const auto fits_any_unit = [](const Literal& number) {
      return number.unit.empty() && number.written.front() <= '9';
    };
    const auto is_no_share = [](const Literal& share, const Literal& number) {
      return share.unit == "percent" && number.unit.empty() && parse_number(number.text).value_or(0) > 100;
    };
    return !is_no_share(ours, theirs) && !is_no_share(theirs, ours) && is_address(ours) == is_address(theirs) &&
           (ours.unit == theirs.unit || fits_any_unit(ours) || fits_any_unit(theirs));
  }
  return ours.stance != Stance::negative && theirs.stance != Stance::negative &&
         (ours.is_proper ? ours.is_value && theirs.is_value : ours.is_value || (theirs.is_value && ours.first == 0));
}

void add_literal_clashes(const Claim& left, const Claim& right, std::vector<Clash>& found) {
  for (const auto& ours : left.literals) {
    const auto same = [&](const Literal& nearby) { return ours.text == nearby.text; };
    if (!is_unmatched(ours, right) ||
        (ours.kind == LiteralKind::path && std::ranges::any_of(right.context_literals, same)))
      continue;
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
  const double forbidden = share_ruled_out(right, left);
  if (forbidden >= forbidden_share || share_ruled_out(left, right) >= denied_share) {
    found.push_back(
        {.kind = ClashKind::negation, .why = "negated", .is_explicit = forbidden >= 0.9 && !right.has_exception});
  }
  return found;
}

bool are_about_different_kinds(const Claim& left, const Claim& right, const Clash& clash) {
  const auto qualifies = [](const Claim& claim, const WordRange& differing, const std::string& noun,
                            const Claim& other) {
    return std::ranges::any_of(claim.terms, [&](const ClaimTerm& head) {
      return head.text == noun && !differing.holds(head) &&
             std::ranges::any_of(claim.terms, [&](const ClaimTerm& term) {
               return term.last + 1 == head.first && term.clause == head.clause && counts(term) &&
                      !differing.holds(term) && !term.is_in_path && (term.is_listed || !claim.is_cjk) &&
                      other.credit_for(term.text) == 0;
             });
    });
  };
  return std::ranges::any_of(left.terms, [&](const ClaimTerm& noun) {
    return qualifies(left, clash.left, noun.text, right) && qualifies(right, clash.right, noun.text, left);
  });
}

std::vector<Clash> scopes_apart(const Claim& left, const Claim& right) {
  return differing_members(left, right, true);
}

namespace {

constexpr double opposed_credit = 0.5;   // for a term that one asks for and the other rules out
constexpr double kin_credit = 0.6;       // for a broader or narrower term
constexpr double foreign_weight = 0.5;   // an unlisted word cannot match its translation
constexpr double reversal_weight = 0.3;  // "remove unused imports" is "no unused imports"

bool is_against(const Claim& claim, const Claim& other, const std::string& term) {
  return !claim.allows(term) && !other.has_as(term, Stance::negative) && other.has_as(term, Stance::positive);
}

}  // namespace

Overlap overlap(const Claim& claim, const Claim& other, const index::TfIdf& collection, const WordRange* differing) {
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
    if (!term->is_listed && claim.is_cjk != other.is_cjk && !is_ascii(term->text.front())) weight *= foreign_weight;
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

}  // namespace cm::gate
