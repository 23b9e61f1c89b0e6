#include "stages/gate/claim.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/resources.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "text/phrases.h"

namespace cm::gate {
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
  return term.starts_with(index::Vocabulary::term_of(""));
}

bool is_or(std::span<const text::Word> words, size_t index) {
  constexpr auto spellings = std::to_array<std::string_view>({"or", "nor", "或", "や"});
  return index < words.size() && std::ranges::find(spellings, words[index].text) != spellings.end();
}

void credit(Claim& claim, const std::string& term, double share) {
  double& kept = claim.context[term];
  kept = std::max(kept, share);
}

// A path or identifier counts for little more than one word, however many parts it has.
double share_of_compound(std::span<const text::Term> terms, const text::Term& term) {
  size_t widest = 1;
  for (const auto& whole : terms) {
    if (!whole.is_compound || whole.first > term.first || whole.last < term.last) continue;
    const auto parts = std::ranges::count_if(terms, [&](const text::Term& part) {
      return !part.is_compound && part.first >= whole.first && part.last <= whole.last;
    });
    widest = std::max(widest, static_cast<size_t>(parts));
  }
  return 1 / std::sqrt(static_cast<double>(widest));
}

// A stop word that is a code span by itself, such as `any` or `this`, is a keyword.
void add_keywords(std::vector<text::Term>& terms, std::span<const text::Word> words,
                  std::span<const WordStance> stances) {
  for (size_t index = 0; index < words.size(); ++index) {
    const bool is_alone = stances[index].in_code && (index == 0 || !stances[index - 1].in_code) &&
                          (index + 1 == words.size() || !stances[index + 1].in_code);
    if (!is_alone || !text::is_stop_word(words[index].text)) continue;
    terms.insert(std::ranges::lower_bound(terms, index, {}, &text::Term::first),
                 {index::Vocabulary::term_of(words[index].text), index, index});
  }
}

// A command in a code block reads as it would in a code span, and its comment as prose.
std::string with_command_quoted(std::string_view line) {
  const bool is_command = !line.empty() && (is_lower(line.front()) || line.starts_with("./"));
  if (!is_command || contains(line, "`")) return std::string(line);
  const size_t end = std::min(line.find(" #"), line.size());
  return "`" + std::string(line.substr(0, end)) + "`" + std::string(line.substr(end));
}

void mark_paths(Claim& claim) {
  for (auto& term : claim.terms) {
    term.is_in_path = std::ranges::any_of(claim.literals, [&](const Literal& literal) {
      return literal.kind == LiteralKind::path && term.first >= literal.first && term.last <= literal.last;
    });
  }
}

bool are_rivals(const ClaimTerm& left, const ClaimTerm& right) {
  return left.text != right.text && std::ranges::any_of(left.families, [&](const Family* family) {
           return !family->is_scope() && right.is_in(family);
         });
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
  if (literal.kind == LiteralKind::path && literal.first == literal.last) return false;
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

bool ClaimTerm::is_in(const Family* family) const {
  return std::ranges::find(families, family) != families.end();
}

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

bool Claim::is_kin_of(std::string_view term) const {
  return std::ranges::find(kin, term) != kin.end();
}

bool Claim::has_as(const std::string& term, Stance stance) const {
  return std::ranges::any_of(terms, [&](const auto& own) { return own.stance == stance && own.text == term; });
}

ClaimReader::ClaimReader(const index::Vocabulary& vocabulary) : vocabulary_(vocabulary) {
  load_families("data/gate/rivals.txt", Family::Kind::rivals);
  load_families("data/gate/choices.txt", Family::Kind::choices);
  load_families("data/gate/scopes.txt", Family::Kind::scopes);
  load_word_classes();
  for (const auto& group : text::word_groups("data/gate/kinds.txt")) {
    const std::string broader = term_for(group.name);
    for (const auto& member : group.members) {
      const std::string narrower = term_for(member);
      kin_of_[broader].push_back(narrower);
      kin_of_[narrower].push_back(broader);
    }
  }
  for (const auto& line : list_resource("data/gate/light_words.txt")) {
    for (auto& term : vocabulary.terms(replace_all(line, " ", ", "), text::Noise::keep)) light_.insert(std::move(term));
  }
  for (const auto& group : text::word_groups("data/vocabulary/tools.txt")) {
    tools_.insert(index::Vocabulary::term_of(group.name.substr(group.name.find_first_not_of("=!"))));
  }
}

std::shared_ptr<const ClaimReader> ClaimReader::shared(const index::Vocabulary& vocabulary) {
  thread_local std::weak_ptr<const ClaimReader> latest;
  auto reader = latest.lock();
  if (!reader || &reader->vocabulary_ != &vocabulary) latest = reader = std::make_shared<ClaimReader>(vocabulary);
  return reader;
}

void ClaimReader::load_families(std::string_view resource, Family::Kind kind) {
  for (const auto& group : text::word_groups(resource)) {
    Family& family = *families_.emplace_back(std::make_unique<Family>(Family{kind}));
    if (kind == Family::Kind::rivals) family.purposes = vocabulary_.terms(group.name.substr(0, group.name.find(';')));
    if (kind != Family::Kind::scopes) family.uses = vocabulary_.terms(group.name);
    for (const auto& member : group.members) families_of_[term_for(member)].push_back(&family);
  }
}

void ClaimReader::load_word_classes() {
  int line = 0;
  for (const auto& group : text::word_groups("data/gate/slots.txt")) {
    ++line;
    for (const auto& member : group.members) {
      const Strings terms = vocabulary_.terms(member, text::Noise::keep);
      if (terms.empty()) continue;
      WordClass& word = classes_[terms.front()];
      if (group.name == "spare_verb") {
        word.spare_verb = line;
      } else if (group.name == "opposites") {
        word.opposites = line;
      } else if (group.name == "spare_noun") {
        word.is_spare_noun = true;
      } else if (group.name == "placing") {
        word.is_placing = true;
      } else if (group.name == "adding") {
        word.is_adding = true;
      } else if (group.name == "numbered") {
        word.is_numbered = true;
      } else {
        fail("data/gate/slots.txt: \"{}\" is not a class of words", group.name);
      }
    }
  }
}

// A phrase of several words has a term for the whole, which comes first if it is listed and last if not.
std::string ClaimReader::term_for(const std::string& phrase) const {
  const Strings terms = vocabulary_.terms("`" + phrase + "`", text::Noise::keep);
  if (terms.empty()) return "";
  return vocabulary_.knows(phrase) || contains(phrase, " ") ? terms.front() : terms.back();
}

void ClaimReader::add_terms(Claim& claim, std::span<const text::Word> words,
                            std::span<const WordStance> stances) const {
  auto terms = vocabulary_.terms(words, text::Noise::keep);
  add_keywords(terms, words, stances);
  for (const auto& term : terms) {
    const WordStance& stance = stances[term.last];
    if (stance.is_cue || (stances[term.first].is_cue && !is_listed(term.text))) continue;
    const std::string_view last = words[term.last].written;
    ClaimTerm added{.text = term.text,
                    .stance = stance.stance,
                    .clause = stance.clause,
                    .first = term.first,
                    .last = term.last,
                    .written = {words[term.first].written.begin(), last.end()},
                    .is_light = light_.contains(term.text),
                    .is_listed = is_listed(term.text),
                    .is_tool = tools_.contains(term.text),
                    .is_alternative = is_or(words, term.first - 1) || is_or(words, term.last + 1),
                    .is_compound = term.is_compound,
                    .reverses = stances[term.first].reverses};
    if (const auto found = families_of_.find(term.text); found != families_of_.end()) added.families = found->second;
    if (const auto found = kin_of_.find(term.text); found != kin_of_.end()) added.kin = found->second;
    if (const auto found = classes_.find(term.text); found != classes_.end()) added.word = found->second;
    const text::Script script = words[term.first].script;
    if (!added.is_listed) {
      added.weight = script == text::Script::spaced     ? unlisted_weight
                     : script == text::Script::katakana ? katakana_weight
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
  const auto words = text::words_of(text);
  for (const auto& term : vocabulary_.terms(words, text::Noise::keep)) credit(claim, term.text, share);
  for (auto& literal : literals_of(text, words, stances_of(text, words, false))) {
    claim.context_literals.push_back(std::move(literal));
  }
}

Claim ClaimReader::read(std::string_view text, const Surroundings& surroundings) const {
  Claim claim{.text = std::make_shared<const std::string>(shorten(
                  surroundings.is_code_block ? with_command_quoted(text) : std::string(text), longest_statement))};
  const auto words = text::words_of(*claim.text);
  const bool forbidden = is_forbidding(surroundings.lead) || is_forbidding(surroundings.heading);
  const auto stances = stances_of(*claim.text, words, forbidden);
  for (size_t index = 0; index < words.size(); ++index) {
    claim.wording += (stances[index].stance == Stance::negative ? "!" : " ") + words[index].text;
    claim.is_cjk = claim.is_cjk || words[index].script != text::Script::spaced;
  }
  add_terms(claim, words, stances);
  claim.literals = literals_of(*claim.text, words, stances);
  std::erase_if(claim.literals, [&](const Literal& literal) { return is_known_name(claim, literal); });
  claim.row = row_of(claim, words, stances);
  unify_numbers(claim);
  mark_paths(claim);
  claim.is_entry = surroundings.is_code_block || text.starts_with('`') || text.starts_with('|');
  claim.has_exception = std::ranges::any_of(stances, &WordStance::is_exception);
  lighten_contrasts(claim);
  for (const auto& term : claim.terms) {
    for (const Family* family : term.families) {
      for (const auto& purpose : family->purposes) credit(claim, purpose, purpose_credit);
    }
    if (!term.is_in_path) claim.kin.insert(claim.kin.end(), term.kin.begin(), term.kin.end());
  }
  add_context(claim, surroundings.lead, lead_credit);
  add_context(claim, surroundings.heading, heading_credit);
  add_context(claim, surroundings.paragraph, paragraph_credit);
  add_context(claim, surroundings.outer_headings, outer_heading_credit);
  return claim;
}

Strings ClaimReader::keys_of(std::string_view text) const {
  Strings keys = vocabulary_.terms(shorten(text, longest_statement), text::Noise::keep);
  for (size_t index = 0, count = keys.size(); index < count; ++index) {
    const auto found = families_of_.find(keys[index]);
    if (found == families_of_.end()) continue;
    for (const Family* family : found->second) {
      if (!family->purposes.empty()) keys.push_back("family " + join(family->purposes, " "));
    }
  }
  return keys;
}

}  // namespace cm::gate
