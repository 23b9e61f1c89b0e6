#include "index/word_starts.h"

#include <algorithm>

namespace cm {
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

}  // namespace cm
