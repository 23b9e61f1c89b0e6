#include "text/search_terms.h"

#include <utf8proc.h>

#include <algorithm>

#include "base/resources.h"
#include "base/strings.h"
#include "base/unicode.h"

namespace cm::text {
namespace {

// Only Latin letters lose their marks: in other scripts a mark makes another letter.
std::string without_accents(std::string_view word) {
  std::string plain;
  while (!word.empty()) {
    char32_t code_point = take_code_point(word);
    // Folding leaves İ as an i and a dot, and I as i where Turkish has ı.
    if (code_point >= 0x300 && code_point < 0x370 && !plain.empty() && is_lower(plain.back())) continue;
    if (code_point == U'ı') code_point = 'i';
    std::array<utf8proc_int32_t, 4> parts{static_cast<utf8proc_int32_t>(code_point)};
    if ((code_point >= 0xC0 && code_point < 0x250) || (code_point >= 0x1E00 && code_point < 0x1F00)) {
      utf8proc_decompose_char(parts[0], parts.data(), std::ssize(parts), UTF8PROC_DECOMPOSE, nullptr);
    }
    append_utf8(plain, static_cast<char32_t>(parts[0]));
  }
  return plain;
}

}  // namespace

bool may_be_hash(std::string_view word) {
  constexpr size_t shortest = 4;  // as in git
  constexpr size_t usual = 7;
  if (word.size() < shortest || word.find_first_not_of("0123456789abcdef") != std::string_view::npos) return false;
  return word.size() >= usual || (std::ranges::any_of(word, is_digit) && std::ranges::any_of(word, is_lower));
}

std::string_view leading_han(std::string_view term) {
  std::string_view rest = term;
  const char32_t first = rest.empty() ? 0 : take_code_point(rest);
  return first >= 0x3400 && first <= 0x9FFF ? term.substr(0, term.size() - rest.size()) : std::string_view();
}

// The lists are not the user's to extend, since the stored index depends on them.
SearchAnalyser::SearchAnalyser() {
  base_forms_.reserve(512);
  for (const auto line : split_lines(built_in_resource("data/search/stop_words.txt"))) {
    if (line.starts_with('#')) continue;
    for (const auto word : split(line, ' ')) base_forms_[word] = {};
  }
  for (const auto line : split_lines(built_in_resource("data/search/irregular_forms.txt"))) {
    if (line.starts_with('#')) continue;
    const auto forms = split(line, ' ');
    for (size_t index = 1; index < forms.size(); ++index) base_forms_[forms[index]] = forms[0];
  }
}

std::string SearchAnalyser::stem(const std::string& word) {
  if (may_be_hash(word)) return word;
  const auto base = base_forms_.find(word);
  const std::string_view form = base == base_forms_.end() ? word : base->second;
  if (form.empty()) return {};
  std::string term = english_stem(form);
  // Folding can give punctuation ("½"), at which FTS5 would split the term.
  std::erase_if(term, [](char c) { return is_ascii(c) && !is_lower(c) && !is_digit(c) && c != '+' && c != '#'; });
  return term;
}

const std::string& SearchAnalyser::term_of(std::string_view word) {
  return known_.get(word, [&](std::string_view written) { return stem(without_accents(fold(written))); });
}

Strings SearchAnalyser::irregular_forms_of(std::string_view term) {
  Strings forms;
  for (const auto& [form, base] : base_forms_) {
    if (!base.empty() && base.starts_with(term.substr(0, 2)) && term_of(base) == term) forms.emplace_back(form);
  }
  return forms;
}

Strings SearchAnalyser::terms(std::string_view text) {
  Strings found;
  for_each_search_word(text, [&](const SearchWord& word) {
    if (const std::string& term = term_of(word.text); !term.empty()) found.push_back(term);
  });
  return found;
}

namespace {

constexpr size_t longest_start = 3;

size_t extended(size_t start, char c) {
  return start * 37 + (static_cast<unsigned char>(c) | 0x20U);
}

}  // namespace

void WordStarts::add(std::string_view term) {
  // Stemming may change a term's last letter: "using" gives "use", and "try" gives "tri".
  const size_t size = term.size() == longest_start ? longest_start - 1 : longest_start;
  size_t start = 0;
  for (const char c : term.substr(0, size)) start = extended(start, c);
  starts_.set(start % slots);
}

bool WordStarts::may_start(std::string_view word) const {
  size_t start = 0;
  return std::ranges::any_of(word.substr(0, longest_start), [&](char c) {
    start = extended(start, c);
    return starts_[start % slots] || !is_ascii(c);  // other letters are folded first
  });
}

bool WordStarts::may_be_in(std::string_view text) const {
  bool is_in_word = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool goes_on = is_lower(c) || is_digit(c);
    const bool is_capital = is_upper(c);
    if ((goes_on ? !is_in_word : is_capital || !is_ascii(c)) && may_start(text.substr(at))) return true;
    is_in_word = goes_on || is_capital;
  }
  return false;
}

}  // namespace cm::text
