#include "stages/gate/literals.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "text/phrases.h"

namespace cm::gate {
namespace {

struct Unit {
  std::string dimension;
  double size = 1;
};

struct Lists {
  std::vector<Unit> units;
  text::PhraseTable unit_names{text::PhraseTable::Inflection::none};
  Strings value_after;
  Strings between;
  Strings before_command;
  Strings after_command;
  text::PhraseTable value_before{text::PhraseTable::Inflection::none};

  Lists() {
    for (const auto& group : text::word_groups("data/gate/units.txt")) {
      const auto fields = split(group.name, ' ');
      const auto size = parse_number(fields.back());
      if (fields.size() != 2 || !size) fail("data/gate/units.txt: \"{}\" is not like \"time 1000\"", group.name);
      for (const auto& member : group.members) unit_names.add(member, units.size());
      units.push_back({std::string(fields.front()), *size});
    }
    for (const auto& group : text::word_groups("data/gate/value_cues.txt")) {
      for (const auto& member : group.members) {
        if (group.name == "before") value_before.add(member, 0);
        if (group.name == "after") value_after.push_back(member);
        if (group.name == "between") between.push_back(member);
        if (group.name == "before_command") before_command.push_back(member);
        if (group.name == "after_command") after_command.push_back(member);
      }
    }
  }
};

const Lists& lists() {
  static const Lists loaded;
  return loaded;
}

bool is_number(std::string_view word) {
  return !word.empty() && is_digit(word.front()) && word.find_first_not_of("0123456789.") == std::string_view::npos;
}

class LiteralReader {
 public:
  LiteralReader(std::string_view text, std::span<const text::Word> words, std::span<const WordStance> stances)
      : text_(text), words_(words), stances_(stances) {}

  std::vector<Literal> read() {
    for (size_t first = 0; first < words_.size();) {
      size_t last = first;
      const bool spaced = words_[first].script == text::Script::spaced;
      while (spaced && last + 1 < words_.size() && words_[last + 1].attached &&
             words_[last + 1].script == text::Script::spaced) {
        ++last;
      }
      const auto kind = spaced ? kind_of(first, last) : std::nullopt;
      const bool is_proper = !kind && spaced && is_capitalised(first);
      if (kind || is_proper) {
        add(kind.value_or(LiteralKind::name), fold(span_of(first, last)), first, last);
        literals_.back().is_proper = is_proper;
      }
      for (size_t index = first; index <= last && (!kind || kind == LiteralKind::name); ++index) {
        if (!kind || stances_[index].in_code) add_number(index);
      }
      first = last + 1;
    }
    return std::move(literals_);
  }

 private:
  std::string_view span_of(size_t first, size_t last) const {
    return {words_[first].written.begin(), words_[last].written.end()};
  }
  std::string_view before(size_t index) const { return {text_.begin(), words_[index].written.begin()}; }
  std::string_view after(size_t index) const {
    return text_.substr(before(index).size() + words_[index].written.size());
  }

  std::optional<LiteralKind> kind_of(size_t first, size_t last) const {
    static const RE2 file_name(R"(.*[^.]{2}\.[A-Za-z][A-Za-z0-9]{0,5})");
    static const RE2 identifier(
        R"([a-z][a-z0-9]+[A-Z].*|[A-Z][a-z]+[A-Z][a-z].*|.*(_|::|[A-Za-z]:[A-Za-z]).*|[a-z].*-\d.*)");
    const std::string_view span = span_of(first, last);
    const std::string_view lead = before(first);
    const char mark = lead.empty() ? ' ' : lead.back();
    const bool opens = lead.size() < 2 || contains(" `(*-\"'", lead.substr(lead.size() - 2, 1));
    if (is_digit(span.front()) && mark != '#' && !contains(span, "/")) return std::nullopt;
    if (mark == '-' && opens) return LiteralKind::flag;
    if (mark == '/' || (mark == '.' && opens) || after(last).starts_with('/')) return LiteralKind::path;
    if (last > first && RE2::FullMatch(span, file_name)) return LiteralKind::path;
    const bool pairs_words =
        last == first + 1 && !stances_[first].in_code && (text::is_stop_word(words_[first].text) || span.front() < 'a');
    if (contains(span, "/") && !pairs_words) return LiteralKind::path;
    const bool is_colour = mark == '#' && span.size() >= 3 && opens;
    const bool may_be_identifier = last > first || span != words_[first].text;
    if (is_colour || stances_[first].in_code || (may_be_identifier && RE2::FullMatch(span, identifier))) {
      return LiteralKind::name;
    }
    return std::nullopt;
  }

  bool is_capitalised(size_t index) const {
    const std::string_view word = words_[index].written;
    if (index == 0 || word.size() < 3 || word[0] < 'A' || word[0] > 'Z' || word[1] < 'a') return false;
    const size_t previous_end = before(index - 1).size() + words_[index - 1].written.size();
    return trim(before(index).substr(previous_end)).empty() && !text::is_stop_word(words_[index].text);
  }

  bool is_value(size_t first, size_t last) const {
    // A code span is a value as a whole.
    while (first > 0 && stances_[first].in_code && stances_[first - 1].in_code) --first;
    while (last + 1 < words_.size() && stances_[last].in_code && stances_[last + 1].in_code) ++last;
    const auto next =
        lists().value_before.find_all(words_.subspan(last + 1, std::min<size_t>(3, words_.size() - last - 1)));
    if (!next.empty() && next.front().first == 0) return true;
    if (first == 0) return false;
    if (last + 1 < words_.size() && contains(lists().before_command, words_[first - 1].text) &&
        contains(lists().after_command, words_[last + 1].text)) {
      return true;
    }
    const std::string_view gap = before(first).substr(before(first - 1).size() + words_[first - 1].written.size());
    if (gap.find_first_of(":=|") != std::string_view::npos || contains(gap, "：")) return true;
    if (first > 1 && contains(lists().between, words_[first - 1].text)) --first;
    return contains(lists().value_after, words_[first - 1].text);
  }

  void add(LiteralKind kind, std::string text, size_t first, size_t last, std::string unit = {}) {
    literals_.push_back({kind, std::move(text), std::string(span_of(first, last)), std::move(unit), first, last,
                         stances_[first].stance, kind == LiteralKind::number || is_value(first, last)});
  }

  // The unit that is spelt from `index` on, and how many words it takes.
  std::pair<const Unit*, size_t> unit_at(size_t index) const {
    const auto found = lists().unit_names.find_all(words_.subspan(index, std::min<size_t>(3, words_.size() - index)));
    if (found.empty() || found.front().first != 0) return {nullptr, 0};
    return {&lists().units[found.front().value], found.front().end};
  }

  void add_number(size_t index) {
    const text::Word& word = words_[index];
    std::string digits = word.text.starts_with('v') ? word.text.substr(1) : word.text;
    const Unit* unit = nullptr;
    size_t last = index;
    if (const auto [spelt, length] = unit_at(index); spelt != nullptr && spelt->dimension == "number") {
      digits = fmt::format("{}", spelt->size);
      last = index + length - 1;
    } else if (const Strings parts = text::parts_of(word); parts.size() == 2) {
      digits = is_number(parts[0]) ? parts[0] : parts[1];
      if (const auto known = lists().unit_names.value_of(parts[1])) unit = &lists().units[*known];
    }
    if (!is_number(digits)) return;
    if (const auto [next, length] = unit_at(last + 1);
        unit == nullptr && next != nullptr && next->dimension != "number") {
      unit = next;
      last += length;
    }
    if (unit == nullptr && digits == "1" && !contains(word.text, "1")) return;
    if (const auto amount = parse_number(digits); amount && unit != nullptr)
      digits = fmt::format("{}", *amount * unit->size);
    const bool is_percent = after(index).starts_with('%') || after(index).starts_with("％");
    add(LiteralKind::number, digits, index, last, is_percent ? "percent" : unit != nullptr ? unit->dimension : "");
  }

  std::string_view text_;
  std::span<const text::Word> words_;
  std::span<const WordStance> stances_;
  std::vector<Literal> literals_;
};

bool extends(std::string_view longer, std::string_view shorter, char separator) {
  return longer.size() > shorter.size() && longer.starts_with(shorter) && longer[shorter.size()] == separator;
}

bool ends_in(std::string_view longer, std::string_view shorter) {
  return longer.size() > shorter.size() && longer.ends_with(shorter) &&
         contains("/.", longer.substr(longer.size() - shorter.size() - 1, 1));
}

}  // namespace

std::vector<Literal> literals_of(std::string_view text, std::span<const text::Word> words,
                                 std::span<const WordStance> stances) {
  return LiteralReader(text, words, stances).read();
}

bool agree(const Literal& left, const Literal& right) {
  if (left.text == right.text) return true;
  if (left.kind != right.kind) return false;
  const auto& [shorter, longer] =
      std::minmax(left.text, right.text, [](const auto& a, const auto& b) { return a.size() < b.size(); });
  if (left.kind == LiteralKind::number) return left.unit.empty() && right.unit.empty() && extends(longer, shorter, '.');
  if (left.kind == LiteralKind::name) return longer.ends_with("::" + shorter);
  return left.kind == LiteralKind::path && (extends(longer, shorter, '/') || ends_in(longer, shorter));
}

}  // namespace cm::gate
