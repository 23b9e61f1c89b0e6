#include <algorithm>
#include <array>

#include "text/statements.h"

namespace cm::text {
namespace {

bool ends_in_abbreviation(std::string_view text) {
  constexpr auto abbreviations = std::to_array<std::string_view>({"e.g", "i.e", "vs", "cf", "etc", "incl", "approx"});
  const std::string word = ascii_lower(text.substr(text.find_last_of(" (") + 1));
  return word.empty() || word.ends_with('.') || std::ranges::find(abbreviations, word) != abbreviations.end();
}

// The length of the mark that ends a sentence at `at`, or 0.
size_t end_mark(std::string_view text, size_t start, size_t at) {
  const std::string_view rest = text.substr(at);
  for (const std::string_view mark : {"。", "！", "？"}) {
    if (rest.starts_with(mark)) return mark.size();
  }
  if (rest.front() != '.' && rest.front() != '!' && rest.front() != '?') return 0;
  const size_t length = rest.find_first_not_of("*_\")", 1);
  if (length == std::string_view::npos || rest[length] != ' ') return 0;
  return ends_in_abbreviation(text.substr(start, at - start)) ? 0 : length;
}

}  // namespace

std::vector<std::string_view> sentences_of(std::string_view text) {
  std::vector<std::string_view> sentences;
  size_t start = 0;
  const auto end_at = [&](size_t end) {
    if (const auto sentence = trim(text.substr(start, end - start)); !sentence.empty()) sentences.push_back(sentence);
    start = end;
  };
  for (size_t at = 0; at < text.size();) {
    if (text[at] == '`') {
      const size_t close = text.find('`', at + 1);
      at = (close == std::string_view::npos ? at : close) + 1;
    } else if (const size_t mark = end_mark(text, start, at)) {
      at += mark;
      end_at(at);
    } else {
      ++at;
    }
  }
  end_at(text.size());
  return sentences;
}

}  // namespace cm::text
