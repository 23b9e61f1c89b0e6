#include "stages/gate/stance.h"

#include <algorithm>

#include "base/error.h"
#include "index/records.h"
#include "text/phrases.h"
#include "text/prose.h"

namespace cm::gate {
namespace {

// data/gate/cues.txt explains each.
enum class Role {
  denies,
  negates,
  keeps_out,
  instead,
  instead_before,
  not_before,
  japanese_not_before,
  without,
  without_before,
  without_verb_before,
  unasked,
  reverses,
  reverses_before,
  leaves,
  prefers,
  only,
  reason,
  reason_before,
  condition,
  exception,
  condition_before,
  breaks,
  plain,
  forbidding_lead
};
constexpr auto names_of(Role /*tag*/) {
  return std::to_array<std::string_view>({"denies",
                                          "not",
                                          "keeps_out",
                                          "instead",
                                          "instead_before",
                                          "not_before",
                                          "japanese_not_before",
                                          "without",
                                          "without_before",
                                          "without_verb_before",
                                          "unasked",
                                          "reverses",
                                          "reverses_before",
                                          "leaves",
                                          "prefers",
                                          "only",
                                          "reason",
                                          "reason_before",
                                          "condition",
                                          "exception",
                                          "condition_before",
                                          "breaks",
                                          "plain",
                                          "forbidding_lead"});
}

struct Cues {
  text::PhraseTable general{text::PhraseTable::Inflection::none};
  text::PhraseTable japanese{text::PhraseTable::Inflection::none};
  text::PhraseTable leads{text::PhraseTable::Inflection::none};

  Cues() {
    for (const auto& group : text::word_groups("data/gate/cues.txt")) {
      const auto role = from_name<Role>(group.name);
      if (!role) fail("data/gate/cues.txt: \"{}\" is not a role; use {}", group.name, join(all_names<Role>(), ", "));
      text::PhraseTable& table = role == Role::forbidding_lead       ? leads
                                 : role == Role::japanese_not_before ? japanese
                                                                     : general;
      for (const auto& phrase : group.members) table.add(phrase, static_cast<size_t>(*role));
    }
  }
};

const Cues& cues() {
  static const Cues loaded;
  return loaded;
}

class StanceReader {
 public:
  StanceReader(std::string_view text, std::span<const text::Word> words)
      : text_(text),
        words_(words),
        result_(words.size()),
        japanese_(
            std::ranges::any_of(words, [](const text::Word& word) { return word.script == text::Script::hiragana; })) {}

  std::vector<WordStance> read() {
    mark_code();
    const auto found = cues().general.find_all(words_);
    auto cue = found.begin();
    for (size_t index = 0; index < words_.size(); ++index) {
      if (index > 0 && !result_[index].in_code_with_previous && ends_clause(index)) start_clause(index);
      if (cue == found.end() || cue->first != index) follow_preposition(index);
      mark(index);
      if (cue == found.end() || cue->first != index) continue;
      for (; index + 1 < cue->end; ++index) mark(index + 1);
      if (stands_alone(*cue)) apply(role_of(*cue), cue->first, cue->end);
      ++cue;
    }
    return {result_.begin(), result_.end()};
  }

 private:
  struct Marked : WordStance {
    bool in_code_with_previous = false;
  };

  std::string_view gap_before(size_t index) const {
    return {index == 0 ? text_.begin() : words_[index - 1].written.end(), words_[index].written.begin()};
  }

  void mark_code() {
    bool inside = false;
    for (size_t index = 0; index < words_.size(); ++index) {
      const auto ticks = std::ranges::count(gap_before(index), '`');
      result_[index].in_code_with_previous = inside && ticks == 0;
      inside = inside != (ticks % 2 == 1);
      result_[index].in_code = inside;
    }
  }

  // The commas of "never use a, b or c" end nothing.
  bool continues_list(size_t index) const {
    constexpr size_t longest_item = 3;
    for (size_t at = index, length = 0; at < words_.size() && length <= longest_item; ++at) {
      if (words_[at].text == "or" || words_[at].text == "nor") return true;
      if (text::is_stop_word(words_[at].text)) return false;
      length = contains(gap_before(at), ",") ? 1 : length + (words_[at].attached ? 0 : 1);
    }
    return false;
  }

  bool ends_clause(size_t index) const {
    if (words_[index].attached) return false;
    std::string_view gap = gap_before(index);
    if (gap == " ") return false;
    // Punctuation at the edge of a code span, as in `#!/bin/sh` or `free()`, is code.
    if (result_[index].in_code) gap = gap.substr(0, gap.rfind('`'));
    if (result_[index - 1].in_code) gap.remove_prefix(std::min(gap.find('`'), gap.size()));
    if (gap.starts_with("()")) gap.remove_prefix(2);
    if (contains(gap, ",")) return !continues_list(index);
    if (contains(gap, "、")) return japanese_;
    return text::has_clause_mark(gap);
  }

  void start_clause(size_t index) { clause_ = {.start = index, .number = clause_.number + 1}; }

  void follow_preposition(size_t index) {
    const std::string& word = words_[index].text;
    if (clause_.leaving && (word == "to" || word == "with" || word == "by")) start_clause(index);
    const bool compares =
        word == "over" || (word == "to" && index > 0 && !words_[index - 1].text.starts_with("prefer"));
    if (clause_.preferring && compares) apply(Role::instead, index, index);
  }

  void mark(size_t index) {
    result_[index].stance = clause_.open ? Stance::open : clause_.negated ? Stance::negative : Stance::positive;
    result_[index].clause = clause_.number;
    result_[index].is_reason = clause_.is_reason;
    result_[index].is_exception = clause_.is_exception;
  }

  // The "no" of no-console and --no-verify is part of a name.
  bool stands_alone(const text::PhraseTable::Found& cue) const {
    if (words_[cue.first].script != text::Script::spaced) return true;
    const auto glued = [&](size_t at) {
      return at > 0 && at < words_.size() && words_[at].attached && words_[at].script == words_[at - 1].script;
    };
    return !result_[cue.first].in_code && !glued(cue.first) && !glued(cue.end);
  }

  Role role_of(const text::PhraseTable::Found& cue) const {
    const auto role = static_cast<Role>(cue.value);
    if (!japanese_ || role != Role::denies || words_[cue.first].script == text::Script::spaced) return role;
    if (cues().japanese.find_all(words_.subspan(cue.first, cue.end - cue.first)).empty()) return Role::plain;
    // 不要な is an adjective: "unneeded files".
    return cue.end < words_.size() && words_[cue.end].text == "な" ? Role::plain : Role::not_before;
  }

  void flip(size_t first, size_t end) {
    for (auto& word : std::span(result_).subspan(first, end - first)) {
      if (word.stance != Stance::open)
        word.stance = word.stance == Stance::negative ? Stance::positive : Stance::negative;
    }
  }

  void leave_open(size_t end, bool is_reason = false) {
    for (auto& word : std::span(result_).subspan(clause_.start, end - clause_.start)) {
      word.stance = Stance::open;
      word.is_reason = word.is_reason || is_reason;
    }
  }

  // Where the Japanese noun phrase that ends at `end` starts.
  size_t phrase_start(size_t end) const {
    size_t start = end;
    while (start > clause_.start && words_[start - 1].script == text::Script::hiragana) --start;
    while (start > clause_.start &&
           (words_[start - 1].script != text::Script::hiragana || words_[start - 1].text == "の")) {
      --start;
    }
    return start;
  }

  size_t object_start(size_t verb) const {
    const bool has_object = verb > clause_.start && (words_[verb - 1].text == "を" || words_[verb - 1].text == "は");
    return has_object ? phrase_start(verb) : verb;
  }

  // "Keep secrets out of the logs" is "never put secrets in the logs".
  bool keep_out(size_t first) {
    const auto clause = words_.subspan(clause_.start, first - clause_.start);
    const auto verb = std::ranges::find(clause, "keep", &text::Word::text);
    if (verb == clause.end()) return false;
    const auto at = clause_.start + static_cast<size_t>(verb - clause.begin());
    result_[at].is_cue = true;
    flip(at, first);
    clause_.negated = !clause_.negated;
    return true;
  }

  void apply(Role role, size_t first, size_t end) {
    const Clause before = clause_;
    bool is_cue = true;
    switch (role) {
      case Role::denies:
        if (!clause_.negated) leave_open(first);
        clause_.negated = true;
        break;
      case Role::negates:
      case Role::leaves:
        clause_.negated = true;
        clause_.leaving = role == Role::leaves;
        break;
      case Role::keeps_out:
        is_cue = keep_out(first);
        break;
      case Role::instead:
      case Role::without:
      case Role::exception:
        start_clause(end);
        clause_.negated = role == Role::instead || !before.negated;
        clause_.open = before.open || role == Role::exception;
        clause_.is_exception = role == Role::exception;
        break;
      case Role::instead_before:
        flip(phrase_start(first), first);
        for (size_t at = phrase_start(first); at < first; ++at) result_[at].clause = before.number + 1;
        clause_ = {.start = end, .number = before.number + 2};
        break;
      case Role::not_before:
        flip(clause_.start, first);
        start_clause(end);
        break;
      case Role::without_before:
        flip(phrase_start(first), first);
        break;
      case Role::without_verb_before:
        flip(object_start(phrase_start(first)), first);
        break;
      case Role::unasked:
        flip(first, end);
        result_[first].is_exception = true;
        is_cue = false;
        break;
      case Role::reverses:
      case Role::reverses_before:
        if (role == Role::reverses) clause_.negated = !clause_.negated;
        if (role == Role::reverses_before) flip(clause_.start, first);
        for (auto& word : std::span(result_).subspan(first, end - first)) word.reverses = true;
        is_cue = false;
        break;
      default:
        is_cue = apply_structure(role, first, end);
    }
    for (auto& word : std::span(result_).subspan(first, end - first)) word.is_cue = is_cue;
  }

  // Returns whether the words are only grammar.
  bool apply_structure(Role role, size_t first, size_t end) {
    if (role == Role::prefers) clause_.preferring = true;
    if (role == Role::plain || role == Role::prefers) return false;
    if (role == Role::only || role == Role::reason_before || role == Role::condition_before) {
      leave_open(first, role == Role::reason_before);
    }
    start_clause(end);
    clause_.is_reason = role == Role::reason;
    clause_.open = role == Role::reason || role == Role::condition || role == Role::only;
    const bool is_condition = role == Role::condition || role == Role::condition_before;
    for (auto& word : std::span(result_).subspan(first, end - first)) word.stance = Stance::open;
    return !is_condition;
  }

  struct Clause {
    size_t start = 0;
    int number = 0;
    bool negated = false;
    bool open = false;
    bool is_reason = false;
    bool is_exception = false;
    bool leaving = false;
    bool preferring = false;
  };

  std::string_view text_;
  std::span<const text::Word> words_;
  std::vector<Marked> result_;
  bool japanese_;
  Clause clause_;
};

}  // namespace

std::vector<WordStance> stances_of(std::string_view text, std::span<const text::Word> words, bool forbidden) {
  auto stances = StanceReader(text, words).read();
  const bool negates = std::ranges::any_of(stances, [](const auto& word) { return word.stance == Stance::negative; });
  if (!negates && (forbidden || text.starts_with("❌") || text.starts_with("🚫"))) {
    for (auto& word : stances) {
      if (word.stance == Stance::positive && word.clause == stances.front().clause) word.stance = Stance::negative;
    }
  }
  return stances;
}

bool is_forbidding(std::string_view lead) {
  return cues().leads.value_of(lead).has_value();
}

}  // namespace cm::gate
