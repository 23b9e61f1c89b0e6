#include "stages/gate/claim.h"

#include <algorithm>
#include <cmath>

#include "base/resources.h"
#include "base/unicode.h"
#include "index/word_groups.h"

namespace cm {
namespace {

// Weights of a term, against 1 for a plain word.
constexpr double light_weight = 0.3;
constexpr double reason_weight = 0.35;
constexpr double compound_weight = 0.6;
constexpr double han_weight = 0.5;  // bigrams overlap, and some straddle two words
constexpr double katakana_weight = 0.3;
constexpr double unlisted_weight = 0.9;
constexpr double contrast_weight = 0.25;  // the npm of "pnpm, never npm"

// How far a term counts as said when only the surroundings have it.
constexpr double lead_credit = 0.8;
constexpr double heading_credit = 0.8;
constexpr double paragraph_credit = 0.7;
constexpr double outer_heading_credit = 0.5;
constexpr double purpose_credit = 0.9;

constexpr size_t longest_statement = 4000;

bool is_listed(std::string_view term) {
  return term.starts_with(Vocabulary::term_of(""));
}

void credit(Claim& claim, const std::string& term, double share) {
  double& kept = claim.context[term];
  kept = std::max(kept, share);
}

// A path or identifier counts for little more than one word, however many parts it has.
double share_of_compound(std::span<const Term> terms, const Term& term) {
  size_t widest = 1;
  for (const auto& whole : terms) {
    if (!whole.is_compound || whole.first > term.first || whole.last < term.last) continue;
    const auto parts = std::ranges::count_if(terms, [&](const Term& part) {
      return !part.is_compound && part.first >= whole.first && part.last <= whole.last;
    });
    widest = std::max(widest, static_cast<size_t>(parts));
  }
  return 1 / std::sqrt(static_cast<double>(widest));
}

bool are_rivals(const ClaimTerm& left, const ClaimTerm& right) {
  return left.text != right.text && std::ranges::find_first_of(left.families, right.families) != left.families.end();
}

void lighten_contrasts(Claim& claim) {
  for (const auto& rejected : claim.terms) {
    if (rejected.stance != Stance::negative) continue;
    const bool has_rival = std::ranges::any_of(claim.terms, [&](const ClaimTerm& chosen) {
      return chosen.stance != Stance::negative && are_rivals(chosen, rejected);
    });
    for (auto& term : claim.terms) {
      if (has_rival && term.first >= rejected.first && term.last <= rejected.last) {
        term.weight = std::min<double>(term.weight, contrast_weight);
      }
    }
  }
}

// Node.js and TypeScript only look like a file and an identifier.
bool is_known_name(const Claim& claim, const Literal& literal) {
  if (literal.kind == LiteralKind::number || literal.kind == LiteralKind::flag) return false;
  const auto whole = std::ranges::find_if(
      claim.terms, [&](const ClaimTerm& term) { return term.first == literal.first && term.last == literal.last; });
  const bool was_split = std::ranges::any_of(claim.terms, [&](const ClaimTerm& term) {
    return term.is_compound && !term.is_listed && term.first == literal.first && term.last == literal.last;
  });
  return whole != claim.terms.end() && (literal.is_proper ? whole->is_listed : whole->is_tool && !was_split);
}

// A number is one term in whatever unit it was written.
void unify_numbers(Claim& claim) {
  for (const auto& literal : claim.literals) {
    if (literal.kind != LiteralKind::number) continue;
    const bool names_something =
        literal.written.size() > 2 && literal.unit.empty() && literal.written.back() <= '9' && literal.written[1] > '9';
    if (names_something) continue;
    const auto inside = [&](const ClaimTerm& term) { return term.first >= literal.first && term.last <= literal.last; };
    const auto place = std::ranges::find_if(claim.terms, inside);
    if (place == claim.terms.end()) continue;
    *place = {literal.text.substr(0, literal.text.find('.')),
              1,
              place->stance,
              place->clause,
              literal.first,
              literal.last,
              place->written};
    claim.terms.erase(std::remove_if(place + 1, claim.terms.end(), inside), claim.terms.end());
  }
}

}  // namespace

bool Claim::has(const std::string& term) const {
  return std::ranges::find(terms, term, &ClaimTerm::text) != terms.end();
}

bool Claim::allows(const std::string& term) const {
  return std::ranges::any_of(terms,
                             [&](const auto& own) { return own.stance != Stance::negative && own.text == term; });
}

double Claim::credit_for(const std::string& term) const {
  if (has(term)) return 1;
  const auto nearby = context.find(term);
  return nearby == context.end() ? 0 : nearby->second;
}

bool Claim::has_as(const std::string& term, Stance stance) const {
  return std::ranges::any_of(terms, [&](const auto& own) { return own.stance == stance && own.text == term; });
}

ClaimReader::ClaimReader(const Vocabulary& vocabulary) : vocabulary_(vocabulary) {
  load_families("data/gate/rivals.txt", false);
  load_families("data/gate/scopes.txt", true);
  for (const auto& line : list_resource("data/gate/light_words.txt")) {
    for (const auto word : split(line, ' ')) {
      for (auto& term : vocabulary.terms(word, Noise::keep)) light_.insert(std::move(term));
    }
  }
  for (const auto& group : word_groups("data/vocabulary/tools.txt")) {
    tools_.insert(Vocabulary::term_of(group.name.substr(group.name.find_first_not_of("=!"))));
  }
}

void ClaimReader::load_families(std::string_view resource, bool is_scope) {
  for (const auto& group : word_groups(resource)) {
    const std::string_view name = is_scope ? "" : std::string_view(group.name);
    families_.push_back(std::make_unique<Family>(
        Family{is_scope, vocabulary_.terms(name.substr(0, name.find(';'))), vocabulary_.terms(name)}));
    for (const auto& member : group.members) {
      // A member of several words has a term for the whole, which comes first if it is listed and last if not.
      const Strings terms = vocabulary_.terms("`" + member + "`", Noise::keep);
      if (terms.empty()) continue;
      const bool is_whole = vocabulary_.knows(member) || contains(member, " ");
      families_of_[is_whole ? terms.front() : terms.back()].push_back(families_.back().get());
    }
  }
}

void ClaimReader::add_terms(Claim& claim, std::span<const Word> words, std::span<const WordStance> stances) const {
  const auto terms = vocabulary_.terms(words, Noise::keep);
  for (const auto& term : terms) {
    const WordStance& stance = stances[term.last];
    if (stance.is_cue || (stances[term.first].is_cue && !is_listed(term.text))) continue;
    const std::string_view last = words[term.last].written;
    ClaimTerm added{.text = term.text,
                    .stance = stance.stance,
                    .clause = stance.clause,
                    .first = term.first,
                    .last = term.last,
                    .written = {words[term.first].written.data(), last.data() + last.size()},
                    .is_light = light_.contains(term.text),
                    .is_listed = is_listed(term.text),
                    .is_tool = tools_.contains(term.text),
                    .is_compound = term.is_compound,
                    .reverses = stances[term.first].reverses};
    if (const auto found = families_of_.find(term.text); found != families_of_.end()) added.families = found->second;
    const Script script = words[term.first].script;
    if (!added.is_listed) {
      added.weight = script == Script::spaced     ? unlisted_weight
                     : script == Script::katakana ? katakana_weight
                                                  : han_weight;
    }
    if (added.is_light) added.weight *= light_weight;
    if (stance.is_reason) added.weight *= reason_weight;
    added.weight *= term.is_compound ? compound_weight : share_of_compound(terms, term);
    claim.terms.push_back(std::move(added));
  }
}

void ClaimReader::add_context(Claim& claim, std::string_view text, double share) const {
  if (text.empty()) return;
  const auto words = words_of(text);
  for (const auto& term : vocabulary_.terms(words, Noise::keep)) credit(claim, term.text, share);
  for (auto& literal : literals_of(text, words, stances_of(text, words, false))) {
    claim.context_literals.push_back(std::move(literal));
  }
}

Claim ClaimReader::read(std::string_view text, const Surroundings& surroundings) const {
  Claim claim{.text = std::make_shared<const std::string>(shorten(text, longest_statement))};
  const auto words = words_of(*claim.text);
  const bool forbidden = is_forbidding(surroundings.lead) || is_forbidding(surroundings.heading);
  const auto stances = stances_of(*claim.text, words, forbidden);
  for (size_t index = 0; index < words.size(); ++index) {
    claim.wording += (stances[index].stance == Stance::negative ? "!" : " ") + words[index].text;
    claim.is_cjk = claim.is_cjk || words[index].script != Script::spaced;
  }
  add_terms(claim, words, stances);
  claim.literals = literals_of(*claim.text, words, stances);
  std::erase_if(claim.literals, [&](const Literal& literal) { return is_known_name(claim, literal); });
  unify_numbers(claim);
  lighten_contrasts(claim);
  for (const auto& term : claim.terms) {
    for (const Family* family : term.families) {
      for (const auto& purpose : family->purposes) credit(claim, purpose, purpose_credit);
    }
  }
  add_context(claim, surroundings.lead, lead_credit);
  add_context(claim, surroundings.heading, heading_credit);
  add_context(claim, surroundings.paragraph, paragraph_credit);
  add_context(claim, surroundings.outer_headings, outer_heading_credit);
  return claim;
}

Strings ClaimReader::keys_of(std::string_view text) const {
  Strings keys = vocabulary_.terms(shorten(text, longest_statement), Noise::keep);
  for (size_t index = 0, count = keys.size(); index < count; ++index) {
    const auto found = families_of_.find(keys[index]);
    if (found == families_of_.end()) continue;
    for (const Family* family : found->second) {
      if (!family->is_scope) keys.push_back("family " + join(family->purposes, " "));
    }
  }
  return keys;
}

}  // namespace cm
