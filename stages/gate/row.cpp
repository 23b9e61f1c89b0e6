#include "stages/gate/row.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/resources.h"
#include "base/strings.h"
#include "index/records.h"
#include "stages/gate/claim.h"
#include "text/phrases.h"

namespace cm::gate {
namespace {

// One line of data/gate/grammar.txt.
struct Part {
  std::string_view name;
  std::optional<Slot> slot;
  bool Qualifiers::* qualifier = nullptr;

  bool closes() const { return name.starts_with("ends_"); }
};

constexpr auto grammar_parts = std::to_array<Part>({{"chosen", Slot::chosen},
                                                    {"value", Slot::value, &Qualifiers::copula},
                                                    {"quality", Slot::quality, &Qualifiers::copula},
                                                    {"source", Slot::source},
                                                    {"goal", Slot::goal},
                                                    {"place", Slot::place},
                                                    {"lies", Slot::place, &Qualifiers::copula},
                                                    {"means", Slot::means},
                                                    {"topic", Slot::topic},
                                                    {"occasion", Slot::occasion, &Qualifiers::occasion},
                                                    {"condition", Slot::occasion, &Qualifiers::condition},
                                                    {"ends_chosen", Slot::chosen},
                                                    {"ends_value", Slot::value},
                                                    {"ends_source", Slot::source},
                                                    {"ends_goal", Slot::goal},
                                                    {"ends_means", Slot::means},
                                                    {"ends_topic", Slot::topic},
                                                    {"ends_occasion", Slot::occasion},
                                                    {"ends_exception", Slot::occasion},
                                                    {"ends_plain", Slot::plain},
                                                    {"may", {}, &Qualifiers::may},
                                                    {"needless", {}, &Qualifiers::needless},
                                                    {"only", {}, &Qualifiers::only},
                                                    {"but", {}, &Qualifiers::but},
                                                    {"some", {}, &Qualifiers::some},
                                                    {"and"},
                                                    {"or", {}, &Qualifiers::either},
                                                    {"then", {}, &Qualifiers::then},
                                                    {"without", {}, &Qualifiers::without},
                                                    {"filler"}});

const text::PhraseTable& grammar() {
  static const text::PhraseTable table = [] {
    text::PhraseTable loaded(text::PhraseTable::Inflection::none);
    for (const auto& group : text::word_groups("data/gate/grammar.txt")) {
      const auto part = std::ranges::find(grammar_parts, group.name, &Part::name);
      if (part == grammar_parts.end()) fail("data/gate/grammar.txt: \"{}\" is not a part of a statement", group.name);
      for (const auto& phrase : group.members) loaded.add(phrase, static_cast<size_t>(part - grammar_parts.begin()));
    }
    return loaded;
  }();
  return table;
}

class RowReader {
 public:
  RowReader(const Claim& claim, std::span<const text::Word> words, std::span<const WordStance> stances)
      : claim_(claim), words_(words), stances_(stances), parts_(words.size()) {
    for (const auto& found : grammar().find_all(words)) {
      if (!stances[found.first].in_code && !is_glued(found.first) && !is_glued(found.end)) parts_[found.first] = found;
    }
  }

  Row read() {
    for (size_t index = 0; index < words_.size();) {
      if (index > 0 && stances_[index].clause != stances_[index - 1].clause) follow_clause(index);
      index = read_at(index);
    }
    open_setting();
    oppose_exceptions();
    return std::move(result_);
  }

 private:
  // The "in" of "built-in" is no grammar.
  bool is_glued(size_t index) const {
    return index > 0 && index < words_.size() && words_[index].attached &&
           words_[index].script == text::Script::spaced && words_[index - 1].script == text::Script::spaced;
  }

  bool joins(size_t index) const {
    if (index >= parts_.size()) return false;
    const auto& found = parts_[index];
    return found && (grammar_parts.at(found->value).name == "and" || grammar_parts.at(found->value).name == "or");
  }

  void start_phrase(Slot slot) {
    slot_ = slot;
    ++phrase_;
  }

  // What the clause has named so far is what the rest is about.
  void make_topic() {
    for (auto& piece : result_.pieces) {
      if (piece.clause == clause_ && piece.slot == Slot::plain && piece.word.spare_verb == 0) piece.slot = Slot::topic;
    }
  }

  void follow_clause(size_t index) {
    const text::Word& before = words_[index - 1];
    const std::string_view gap(before.written.end(), words_[index].written.begin());
    if (clause_ == 0 && (contains(gap, ":") || contains(gap, "："))) make_topic();
    const bool goes_on = trim(gap).empty() && (slot_ == Slot::occasion || before.text == "always");
    if (goes_on) return;
    ++clause_;
    start_phrase(Slot::plain);
  }

  const ClaimTerm* longest_term_at(size_t index) const {
    const ClaimTerm* longest = nullptr;
    for (const auto& term : claim_.terms) {
      const bool is_whole = term.is_listed || (words_[index].script == text::Script::spaced && term.last == index);
      if (term.first != index || !is_whole) continue;
      if (longest == nullptr || std::pair(term.last, term.is_compound) > std::pair(longest->last, longest->is_compound))
        longest = &term;
    }
    return longest;
  }

  // Returns the index of the next word to read.
  size_t read_at(size_t index) {
    const auto literal = std::ranges::find_if(
        claim_.literals, [&](const Literal& each) { return each.first == index && each.kind != LiteralKind::name; });
    const auto& found = parts_[index];
    if (literal != claim_.literals.end() && !(found && found->end > literal->last + 1)) return add_literal(*literal);
    const ClaimTerm* term = longest_term_at(index);
    if (term == nullptr && add_particle(index)) return index + 1;
    if (found && (term == nullptr || term->last < found->end)) {
      const Part& part = grammar_parts.at(found->value);
      if (part.closes()) close_phrase(part, index);
      if (!part.closes()) open_phrase(part, index);
      // "Before" is grammar, and the point of the rule too.
      const bool says_when = term != nullptr && part.slot == Slot::occasion && term->word.opposites != 0;
      // With nothing before it, 以后 is "from now on", and a closing "not before" only stresses.
      const bool is_bare = part.closes() ? result_.pieces.empty()
                                         : index > 0 && words_[index - 1].text == "not" && found->end == words_.size();
      if (says_when && !is_bare) add_term(*term).slot = Slot::plain;
      return found->end;
    }
    if (term == nullptr) return add_unlisted(index);
    add_term(*term);
    if (const auto& last = parts_[term->last]; last && term->last > index) {
      const auto slot = grammar_parts.at(last->value).slot;
      if (slot == Slot::place || slot == Slot::goal) start_phrase(slot.value_or(Slot::place));
    }
    return term->last + 1;
  }

  void open_phrase(const Part& part, size_t index) {
    if (part.qualifier != nullptr) result_.has.*part.qualifier = true;
    if (!part.slot) return;
    if (part.slot == Slot::chosen || part.slot == Slot::value || part.slot == Slot::quality) make_topic();
    const bool is_within_occasion = slot_ == Slot::occasion && stances_[index].stance == Stance::open;
    start_phrase(is_within_occasion ? Slot::occasion : *part.slot);
  }

  void close_phrase(const Part& part, size_t index) {
    const bool is_occasion = part.slot == Slot::occasion;
    if (!is_occasion && (index == 0 || words_[index - 1].script == text::Script::hiragana)) return;
    for (auto& piece : result_.pieces) {
      if (piece.phrase != phrase_) continue;
      piece.slot = part.slot.value_or(Slot::plain);
      if (is_occasion && words_[index].script == text::Script::han) piece.stance = Stance::open;
      piece.is_exception = piece.is_exception || part.name == "ends_exception";
    }
    start_phrase(Slot::plain);
  }

  Piece& add(std::string text, size_t first, size_t last) {
    const WordStance& stance = stances_[last];
    const text::Word& word = words_[first];
    const bool is_proper = first > 0 && is_upper(word.written.front());
    const bool is_foreign = claim_.is_cjk && word.script == text::Script::spaced;
    const bool is_identifier = std::ranges::any_of(
        claim_.literals, [&](const Literal& each) { return each.first <= first && each.last >= last; });
    result_.pieces.push_back({.text = std::move(text),
                              .written = {word.written.begin(), words_[last].written.end()},
                              .slot = slot_,
                              .stance = stance.stance,
                              .clause = clause_,
                              .phrase = phrase_,
                              .is_name = is_proper || is_foreign || is_identifier || stance.in_code,
                              .is_joined = joins(first - 1) || (!claim_.is_cjk && joins(last + 1)) ||
                                           (joins(first - 2) && text::is_stop_word(words_[first - 1].text)),
                              .is_reason = stance.is_reason,
                              .is_exception = stance.is_exception && stance.stance == Stance::open});
    return result_.pieces.back();
  }

  size_t add_literal(const Literal& literal) {
    Piece& piece =
        add(literal.kind == LiteralKind::flag ? "-" + literal.written : literal.text, literal.first, literal.last);
    piece.is_number = literal.kind == LiteralKind::number;
    piece.unit = literal.unit;
    return literal.last + 1;
  }

  // The "check" of "run make check", "npm run check" and "the check folder".
  bool is_named(size_t index) const {
    if (index + 1 < words_.size() && contains({"folder", "directory", "branch"}, words_[index + 1].text)) return true;
    static const Strings runners = list_resource("data/consolidate/script_runners.txt");
    const auto follows_runner = [&](size_t at) { return at > 0 && contains(runners, words_[at - 1].text); };
    return follows_runner(index) && (claim_.is_cjk || (follows_runner(index - 1) && words_[index - 2].text != "just"));
  }

  Piece& add_term(const ClaimTerm& term) {
    Piece& piece = add(term.text, term.first, term.last);
    if (!stances_[term.first].in_code) piece.word = term.word;
    piece.families = term.families;
    piece.kin = term.kin;
    piece.is_name = piece.is_name || term.is_tool;
    piece.is_listed = term.is_listed;
    piece.is_verbatim = !term.is_tool && (stances_[term.first].in_code || is_named(term.first));
    piece.reverses = term.reverses;
    result_.has.without = result_.has.without || (stances_[term.first].is_exception && !piece.is_exception);
    return piece;
  }

  // Small words that are the point of "scale up", "keep it off" and "under 80".
  bool add_particle(size_t index) {
    const std::string& word = words_[index].text;
    if (stances_[index].is_cue || stances_[index].in_code) return false;
    const bool has_object =
        index + 1 < words_.size() && !parts_[index + 1] && stances_[index + 1].clause == stances_[index].clause;
    const bool bounds = (word == "over" || word == "under") && has_object && is_digit(words_[index + 1].text.front());
    if (!bounds && word != "up" && word != "down" && ((word != "on" && word != "off") || has_object)) return false;
    constexpr int particles = -1;
    add(bounds ? index::Vocabulary::term_of(word == "over" ? "minimum" : "limit") : word, index, index).word = {
        .opposites = particles, .is_spare_noun = true};
    return true;
  }

  // "US English" and "from A to B", but not "DO NOT".
  bool is_initials(size_t index) const {
    const auto is_capitals = [](std::string_view word) { return std::ranges::all_of(word, is_upper); };
    const std::string_view word = words_[index].written;
    return index > 0 && word.size() <= 2 && word != "I" && is_capitals(word) && !stances_[index].is_cue &&
           !is_capitals(words_[index - 1].written);
  }

  // Han counts by the character, since nothing shows where its words end, and katakana by the run.
  size_t add_unlisted(size_t index) {
    const text::Word& word = words_[index];
    const bool has_term = std::ranges::any_of(
        claim_.terms, [&](const ClaimTerm& term) { return term.first <= index && term.last >= index; });
    if (word.script == text::Script::spaced) {
      if (stances_[index].in_code || is_initials(index)) add(word.text, index, index);
      return index + 1;
    }
    if (!has_term || stances_[index].is_cue || word.text == "ー") return index + 1;
    std::string text = word.text;
    size_t last = index;
    while (word.script == text::Script::katakana && last + 1 < words_.size() && words_[last + 1].attached &&
           words_[last + 1].script == word.script && longest_term_at(last + 1) == nullptr) {
      if (words_[++last].text != "ー") text += words_[last].text;
    }
    Piece& piece = add(std::move(text), index, last);
    for (const auto& term : claim_.terms) {
      if (term.first == index && term.last == last) piece.word = term.word;
    }
    return last + 1;
  }

  // "In tests, never…" and "Tests: never…" ask for no tests.
  void open_setting() {
    auto& pieces = result_.pieces;
    const auto rest =
        std::ranges::find_if(pieces, [&](const Piece& piece) { return piece.clause != pieces.front().clause; });
    const auto sets_scene = [](const Piece& piece) {
      return piece.stance != Stance::negative &&
             (piece.slot == Slot::topic || piece.slot == Slot::place || piece.slot == Slot::occasion);
    };
    if (rest == pieces.end() || !std::all_of(pieces.begin(), rest, sets_scene)) return;
    for (auto& piece : std::span(pieces.begin(), rest)) piece.stance = Stance::open;
  }

  // An exception is for what the rule is against, and the other way round.
  void oppose_exceptions() {
    // "…, but not for prototypes"
    for (auto& piece : result_.pieces) {
      const bool is_where = piece.slot == Slot::topic || piece.slot == Slot::place || piece.slot == Slot::occasion;
      const bool is_excepted =
          result_.has.but && piece.stance == Stance::negative && is_where &&
          std::ranges::find(result_.pieces, piece.clause, &Piece::clause)->phrase == piece.phrase && piece.clause > 0;
      piece.is_exception = piece.is_exception || is_excepted;
    }
    const bool forbids = std::ranges::any_of(
        result_.pieces, [](const Piece& piece) { return !piece.is_exception && piece.stance == Stance::negative; });
    for (auto& piece : result_.pieces) {
      if (piece.is_exception) piece.stance = forbids ? Stance::positive : Stance::negative;
    }
    // "You may never" gives no leave.
    if (forbids) result_.has.may = false;
  }

  const Claim& claim_;
  std::span<const text::Word> words_;
  std::span<const WordStance> stances_;
  std::vector<std::optional<text::PhraseTable::Found>> parts_;  // by the word that each starts at
  Row result_;
  Slot slot_ = Slot::plain;
  int clause_ = 0;
  int phrase_ = 0;
};

}  // namespace

Row row_of(const Claim& claim, std::span<const text::Word> words, std::span<const WordStance> stances) {
  return RowReader(claim, words, stances).read();
}

}  // namespace cm::gate
