#include "tools/lint/rule_pair.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/unicode.h"
#include "stages/gate/clash.h"
#include "stages/gate/compare.h"

namespace cm::lint {
namespace {

using Terms = std::vector<const gate::ClaimTerm*>;

// A term counts as said if a label, the nearest heading or a tool's purpose supplies it.
constexpr double said_nearby = 0.75;
// For each shared term, how many the longer of two duplicates may have to itself.
constexpr double most_extra = 0.25;
// With fewer terms, a statement takes its meaning from where it stands.
constexpr size_t self_contained_terms = 4;
// How much of each of two rewordings the other must say.
constexpr double least_likeness = 0.75;

bool are_rival_choices(const gate::ClaimTerm& a, const gate::ClaimTerm& b) {
  return a.text != b.text && std::ranges::any_of(a.families, [&](const gate::Family* family) {
           return family->kind == gate::Family::Kind::rivals && b.is_in(family);
         });
}

bool chooses_rival_of(const gate::Claim& claim, const gate::ClaimTerm& term) {
  return std::ranges::any_of(claim.terms, [&](const gate::ClaimTerm& own) {
    return own.stance != gate::Stance::negative && are_rival_choices(own, term);
  });
}

// The "never npm" of "use pnpm, never npm" adds nothing.
Terms core_of(const gate::Claim& claim) {
  Terms core;
  for (const auto& term : claim.terms) {
    if (!term.is_light && !(term.stance == gate::Stance::negative && chooses_rival_of(claim, term)))
      core.push_back(&term);
  }
  return core;
}

// The core terms of `claim` that `other` does not have.
Terms left_over(const gate::Claim& claim, const gate::Claim& other) {
  Terms terms = core_of(claim);
  std::erase_if(terms, [&](const gate::ClaimTerm* term) {
    const auto nearby = other.context.find(term->text);
    const bool is_implied = term->families.empty() && nearby != other.context.end() && nearby->second >= said_nearby;
    return other.has(term->text) || is_implied;
  });
  return terms;
}

size_t shared_terms(const gate::Claim& a, const gate::Claim& b) {
  return static_cast<size_t>(
      std::ranges::count_if(core_of(a), [&](const gate::ClaimTerm* term) { return b.has(term->text); }));
}

bool forbids_what_is_asked(const gate::Claim& forbidding, const gate::Claim& asking) {
  return std::ranges::any_of(forbidding.terms, [&](const gate::ClaimTerm& term) {
    return !term.is_light && !forbidding.allows(term.text) && asking.has_as(term.text, gate::Stance::positive) &&
           !asking.has_as(term.text, gate::Stance::negative);
  });
}

bool has_literals_of(const gate::Claim& claim, const gate::Claim& other, bool numbers) {
  return std::ranges::all_of(other.literals, [&](const gate::Literal& literal) {
    if ((literal.kind == gate::LiteralKind::number) != numbers) return true;
    return std::ranges::any_of(claim.literals, [&](const gate::Literal& own) { return gate::agree(own, literal); });
  });
}

bool have_same_literals(const gate::Claim& a, const gate::Claim& b, bool numbers) {
  return has_literals_of(a, b, numbers) && has_literals_of(b, a, numbers);
}

// The tools, parts of the project and paths that a heading or a lead-in names.
std::set<std::string> subjects_of(const gate::Claim& place) {
  std::set<std::string> subjects;
  for (const auto& term : place.terms) {
    if (term.is_tool || std::ranges::any_of(term.families, &gate::Family::is_scope)) subjects.insert(term.text);
  }
  for (const auto& literal : place.literals) {
    if (literal.kind != gate::LiteralKind::number) subjects.insert(literal.text);
  }
  return subjects;
}

bool have_other_subjects(const WrittenRule& a, const WrittenRule& b) {
  const bool both_labelled = !a.label.terms.empty() && !b.label.terms.empty();
  if (both_labelled && !left_over(a.label, b.claim).empty() && !left_over(b.label, a.claim).empty()) return true;
  const auto ours = subjects_of(a.place);
  const auto theirs = subjects_of(b.place);
  return !ours.empty() && !theirs.empty() && !std::ranges::includes(ours, theirs) &&
         !std::ranges::includes(theirs, ours);
}

bool is_number(const gate::Claim& claim, const gate::ClaimTerm& term) {
  return std::ranges::any_of(claim.literals, [&](const gate::Literal& literal) {
    return literal.kind == gate::LiteralKind::number && term.first >= literal.first && term.last <= literal.last;
  });
}

bool differ_only_in_a_number(const gate::Claim& a, const gate::Claim& b) {
  const auto only_numbers_left = [](const gate::Claim& claim, const gate::Claim& other) {
    return std::ranges::all_of(left_over(claim, other),
                               [&](const gate::ClaimTerm* term) { return is_number(claim, *term); });
  };
  const auto other_numbers = [](const gate::Claim& claim, const gate::Claim& other) {
    return std::ranges::count_if(claim.literals, [&](const gate::Literal& literal) {
      return literal.kind == gate::LiteralKind::number &&
             std::ranges::none_of(other.literals,
                                  [&](const gate::Literal& theirs) { return gate::agree(literal, theirs); });
    });
  };
  return other_numbers(a, b) == 1 && other_numbers(b, a) == 1 && only_numbers_left(a, b) && only_numbers_left(b, a);
}

// What is left of `claim` besides its choice of a rival; nothing if it chooses none.
std::optional<size_t> left_besides_rival(const gate::Claim& claim, const gate::Claim& other) {
  const auto is_rival = [&](const gate::ClaimTerm* term) {
    return term->stance == gate::Stance::positive && !other.allows(term->text) && chooses_rival_of(other, *term);
  };
  if (std::ranges::none_of(core_of(claim), is_rival)) return std::nullopt;
  // In "tabs in Go files" the language is where the choice holds, and no choice itself.
  const auto is_choice = [&](const gate::ClaimTerm* term) {
    return is_rival(term) && std::ranges::none_of(term->families, &gate::Family::is_scope);
  };
  Terms left = left_over(claim, other);
  if (std::erase_if(left, is_choice) == 0) std::erase_if(left, is_rival);
  return left.size();
}

bool choose_rivals(const gate::Claim& a, const gate::Claim& b) {
  return left_besides_rival(a, b) == 0U && left_besides_rival(b, a) == 0U;
}

// One shared word makes a rule only if it is a tool, as in "use pnpm".
bool share_enough(const gate::Claim& a, const gate::Claim& b) {
  const auto is_shared_tool = [&](const gate::ClaimTerm* term) { return term->is_tool && b.has(term->text); };
  return shared_terms(a, b) > 1 || a.wording == b.wording || std::ranges::any_of(core_of(a), is_shared_tool);
}

// "Omit the header" and "have no header" agree, though only one of them is negated.
bool may_be_misread(const gate::Clash& clash, const gate::Claim& a, const gate::Claim& b) {
  return clash.kind == gate::ClashKind::negation && (std::ranges::any_of(a.terms, &gate::ClaimTerm::reverses) ||
                                                     std::ranges::any_of(b.terms, &gate::ClaimTerm::reverses));
}

bool is_duplicate(const WrittenRule& a, const WrittenRule& b) {
  const size_t shared = shared_terms(a.claim, b.claim);
  if (shared == 0 || !share_enough(a.claim, b.claim) || (shared < self_contained_terms && have_other_subjects(a, b)))
    return false;
  if (!have_same_literals(a.claim, b.claim, true)) return false;
  const bool has_same_code = std::ranges::includes(a.code, b.code) || std::ranges::includes(b.code, a.code);
  const auto [fewer, more] = std::minmax({left_over(a.claim, b.claim).size(), left_over(b.claim, a.claim).size()});
  return has_same_code && fewer == 0 && static_cast<double>(more) <= most_extra * static_cast<double>(shared);
}

}  // namespace

WrittenRule WrittenRule::read(const gate::ClaimReader& reader, const text::Statement& statement) {
  static const RE2 labelled(R"(\*\*([^*]+?)(?:\*\*[:：]|[:：]\*\*)\s*(\S.*))");
  std::string label;
  // Within a sentence, None is a value and no negation.
  std::string text = replace_all(to_valid_utf8(statement.text), " None ", " null ");
  if (std::string rest; RE2::FullMatch(text, labelled, &label, &rest)) text = rest;
  const std::string heading = statement.headings.empty() ? "" : statement.headings.back();
  WrittenRule rule{reader.read(text, {label.empty() ? statement.lead : label, heading}), reader.read(label),
                   reader.read(join(statement.headings, "\n") + "\n" + statement.lead)};
  const auto pieces = split(text, '`');
  for (size_t index = 1; index < pieces.size(); index += 2) rule.code.emplace_back(pieces[index]);
  std::ranges::sort(rule.code);
  rule.describes_a_name = text.starts_with('`');
  return rule;
}

index::Verdict literal_relation(const WrittenRule& a, const WrittenRule& b) {
  const gate::Claim& left = a.claim;
  const gate::Claim& right = b.claim;
  if (!have_same_literals(left, right, false)) return index::Verdict::fresh;
  const bool is_opposed = forbids_what_is_asked(left, right) || forbids_what_is_asked(right, left);
  if (!is_opposed && is_duplicate(a, b)) return index::Verdict::duplicate;
  if (have_other_subjects(a, b)) return index::Verdict::fresh;
  if (is_opposed && left_over(left, right).empty() && left_over(right, left).empty()) return index::Verdict::conflict;
  const bool clash =
      choose_rivals(left, right) || (shared_terms(left, right) > 0 && differ_only_in_a_number(left, right));
  return clash ? index::Verdict::conflict : index::Verdict::fresh;
}

index::Verdict reworded_relation(const WrittenRule& a, const WrittenRule& b, const index::TfIdf& collection) {
  if (a.describes_a_name || b.describes_a_name || have_other_subjects(a, b)) return index::Verdict::fresh;
  const gate::Comparison ahead = gate::compare(a.claim, b.claim, gate::Against::memory, collection);
  const gate::Comparison behind = gate::compare(b.claim, a.claim, gate::Against::memory, collection);
  if (ahead.relation != behind.relation) return index::Verdict::fresh;
  if (ahead.relation == index::Verdict::duplicate) {
    const bool is_close = std::min(ahead.similarity, behind.similarity) >= least_likeness;
    return is_close && share_enough(a.claim, b.claim) ? index::Verdict::duplicate : index::Verdict::fresh;
  }
  // Two names or paths are mostly two things, each with a rule of its own.
  const auto is_sure = [&](const gate::Clash& clash) {
    return clash.kind != gate::ClashKind::name && clash.kind != gate::ClashKind::path &&
           !may_be_misread(clash, a.claim, b.claim);
  };
  return std::ranges::any_of(gate::clashes_between(a.claim, b.claim), is_sure) ? ahead.relation : index::Verdict::fresh;
}

}  // namespace cm::lint
