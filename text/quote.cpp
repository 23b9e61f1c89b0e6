#include "text/quote.h"

#include <string>
#include <vector>

#include "base/unicode.h"

namespace cm::text {
namespace {

// A text as it is compared, and where each of its characters stands in the original.
struct Plain {
  std::u32string characters;
  std::vector<std::string_view> origins;
};

char32_t plain_form(char32_t character) {
  if (character <= U' ') return U' ';
  if (std::u32string_view(U"\"‘’“”").find(character) != std::u32string_view::npos) return U'\'';
  return character == U'–' || character == U'—' ? U'-' : character;
}

Plain plain_of(std::string_view text) {
  Plain plain;
  while (!text.empty()) {
    const std::string_view before = text;
    take_code_point(text);
    const std::string_view origin = before.substr(0, before.size() - text.size());
    const std::string folded = fold(origin);
    for (std::string_view rest = folded; !rest.empty();) {
      const char32_t character = plain_form(take_code_point(rest));
      if (character == U'`' || (character == U' ' && plain.characters.ends_with(U' '))) continue;
      plain.characters += character;
      plain.origins.push_back(origin);
    }
  }
  return plain;
}

bool splits_a_word(const std::u32string& text, size_t at) {
  const auto is_spaced_letter = [](char32_t character) { return is_word_character(character) && !is_cjk(character); };
  return at > 0 && at < text.size() && is_spaced_letter(text[at - 1]) && is_spaced_letter(text[at]);
}

std::optional<std::string_view> locate(const Plain& text, std::u32string_view quote) {
  for (size_t at = text.characters.find(quote); at != std::u32string::npos; at = text.characters.find(quote, at + 1)) {
    const size_t end = at + quote.size();
    if (splits_a_word(text.characters, at) || splits_a_word(text.characters, end)) continue;
    return std::string_view(text.origins[at].begin(), text.origins[end - 1].end());
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string_view> find_quote(std::string_view text, std::string_view quote) {
  constexpr std::u32string_view edge_marks = U" .,;:!?'。、「」";
  const std::u32string whole = plain_of(quote).characters;
  const size_t first = whole.find_first_not_of(edge_marks);
  if (first == std::u32string::npos) return std::nullopt;
  const Plain plain = plain_of(text);
  const auto found =
      locate(plain, std::u32string_view(whole).substr(first, whole.find_last_not_of(edge_marks) + 1 - first));
  // The quote as given is kept where it is literal, with its own full stop or backticks.
  if (const size_t at = text.find(quote); found && at != std::string_view::npos) return text.substr(at, quote.size());
  return found;
}

}  // namespace cm::text
