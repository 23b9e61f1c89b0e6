#include "text/search_terms.h"

#include <libstemmer.h>
#include <utf8proc.h>

#include <algorithm>

#include "base/error.h"
#include "base/resources.h"
#include "base/strings.h"
#include "base/unicode.h"

namespace cm::text {
namespace {

constexpr size_t longest_word = 64;  // longer ones are hashes and encoded data

enum class Class { other, letter, cjk };

Class take_character(std::string_view& text) {
  const char first = text.front();
  if (static_cast<unsigned char>(first) < 0x80) {
    text.remove_prefix(1);
    return is_lower(first) || is_upper(first) || (first >= '0' && first <= '9') ? Class::letter : Class::other;
  }
  const char32_t code_point = take_code_point(text);
  if (is_cjk(code_point)) return Class::cjk;
  return is_word_character(code_point) ? Class::letter : Class::other;
}

using Take = std::function<void(const SearchWord&)>;

void take_pairs(std::string_view run, const Take& take) {
  while (!run.empty()) {
    const std::string_view start = run;
    take_code_point(run);
    std::string_view after_pair = run;
    if (!after_pair.empty()) take_code_point(after_pair);
    take({.text = start.substr(0, start.size() - after_pair.size()), .is_cjk = true});
  }
}

void take_with_parts(std::string_view word, const Take& take) {
  if (word.size() > longest_word) return;
  take({.text = word});
  size_t start = 0;
  for (size_t at = 1; at + 1 < word.size(); ++at) {
    const bool ends_acronym = is_upper(word[at - 1]) && at + 2 < word.size() && is_lower(word[at + 1]);
    if (!is_upper(word[at]) || !(is_lower(word[at - 1]) || ends_acronym)) continue;
    take({.text = word.substr(start, at - start), .is_part = true});
    start = at;
  }
  if (start > 0) take({.text = word.substr(start), .is_part = true});
}

// Only Latin letters lose their marks: in other scripts a mark makes another letter.
std::string without_accents(std::string_view word) {
  std::string plain;
  while (!word.empty()) {
    const char32_t code_point = take_code_point(word);
    std::array<utf8proc_int32_t, 4> parts{static_cast<utf8proc_int32_t>(code_point)};
    if ((code_point >= 0xC0 && code_point < 0x250) || (code_point >= 0x1E00 && code_point < 0x1F00)) {
      utf8proc_decompose_char(parts[0], parts.data(), std::ssize(parts), UTF8PROC_DECOMPOSE, nullptr);
    }
    append_utf8(plain, static_cast<char32_t>(parts[0]));
  }
  return plain;
}

}  // namespace

void for_each_search_word(std::string_view text, const Take& take) {
  const char* start = text.data();
  Class run = Class::other;
  for (bool more = true; more;) {
    const char* here = text.data();
    more = !text.empty();
    const Class next = more ? take_character(text) : Class::other;
    if (next == run) continue;
    const std::string_view ended(start, static_cast<size_t>(here - start));
    if (run == Class::letter) take_with_parts(ended, take);
    if (run == Class::cjk) take_pairs(ended, take);
    start = here;
    run = next;
  }
}

// The lists are not the user's to extend, since the stored index depends on them.
SearchAnalyser::SearchAnalyser() : stemmer_(sb_stemmer_new("english", "UTF_8"), sb_stemmer_delete) {
  if (!stemmer_) fail("libstemmer has no English stemmer");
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
  const auto base = base_forms_.find(word);
  const std::string_view form = base == base_forms_.end() ? word : base->second;
  if (form.empty()) return {};
  const auto* stemmed =
      sb_stemmer_stem(stemmer_.get(), reinterpret_cast<const sb_symbol*>(form.data()), static_cast<int>(form.size()));
  if (stemmed == nullptr) throw std::bad_alloc();
  std::string term(reinterpret_cast<const char*>(stemmed), static_cast<size_t>(sb_stemmer_length(stemmer_.get())));
  // Folding can give punctuation ("½"), at which FTS5 would split the term.
  std::erase_if(term,
                [](char c) { return static_cast<unsigned char>(c) < 0x80 && !is_lower(c) && (c < '0' || c > '9'); });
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

bool is_ascii(char c) {
  return static_cast<unsigned char>(c) < 0x80;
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
    const bool goes_on = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    const bool is_capital = c >= 'A' && c <= 'Z';
    if ((goes_on ? !is_in_word : is_capital || !is_ascii(c)) && may_start(text.substr(at))) return true;
    is_in_word = goes_on || is_capital;
  }
  return false;
}

}  // namespace cm::text
