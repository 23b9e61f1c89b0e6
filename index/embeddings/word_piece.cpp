#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/unicode.h"
#include "index/embeddings/pieces.h"

namespace cm::embeddings {
namespace {

utf8proc_category_t category_of(char32_t letter) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(letter));
}

bool is_dropped(char32_t letter) {
  if (letter == '\t' || letter == '\n' || letter == '\r') return false;
  const auto category = category_of(letter);
  return letter == 0xFFFD || category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
         category == UTF8PROC_CATEGORY_CO;
}

// The blocks that BERT was trained to see one character at a time, which are not all of Han.
bool is_parted_han(char32_t letter) {
  constexpr auto blocks = std::to_array<std::pair<char32_t, char32_t>>({{0x3400, 0x4DBF},
                                                                        {0x4E00, 0x9FFF},
                                                                        {0xF900, 0xFAFF},
                                                                        {0x20000, 0x2A6DF},
                                                                        {0x2A700, 0x2B81F},
                                                                        {0x2B920, 0x2CEAF},
                                                                        {0x2F800, 0x2FA1F}});
  return letter >= blocks.front().first && std::ranges::any_of(blocks, [&](const auto& block) {
           return letter >= block.first && letter <= block.second;
         });
}

bool is_punctuation(char32_t letter) {
  if (letter < 0x80) return letter > ' ' && letter < 0x7F && !is_word_character(letter);
  const auto category = category_of(letter);
  return category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO;
}

std::u32string normalised(std::string_view text, const WordPiece& rules) {
  std::u32string result;
  while (!text.empty()) {
    const char32_t letter = take_code_point(text);
    if (rules.cleans && is_dropped(letter)) continue;
    const bool stands_alone = rules.parts_han && is_parted_han(letter);
    std::array<utf8proc_int32_t, 8> parts{static_cast<utf8proc_int32_t>(letter)};
    const utf8proc_ssize_t count =
        rules.strips_accents && letter >= 0x80
            ? utf8proc_decompose_char(parts[0], parts.data(), parts.size(), UTF8PROC_DECOMPOSE, nullptr)
            : 1;
    if (stands_alone) result += ' ';
    for (const auto part : std::span(parts).first(static_cast<size_t>(std::max<utf8proc_ssize_t>(count, 0)))) {
      if (rules.strips_accents && utf8proc_category(part) == UTF8PROC_CATEGORY_MN) continue;
      result += static_cast<char32_t>(rules.lowers ? utf8proc_tolower(part) : part);
    }
    if (stands_alone) result += ' ';
  }
  return result;
}

// Nothing if some part of the word is no piece.
TokenIds longest_pieces(std::string_view word, const std::string& continuation, const Pieces& pieces) {
  TokenIds ids;
  while (!word.empty()) {
    const size_t lead = ids.empty() ? 0 : continuation.size();
    std::string piece = continuation.substr(0, lead).append(word.substr(0, pieces.longest));
    while (piece.size() > lead && !pieces.ids.contains(piece)) piece.pop_back();
    if (piece.size() == lead) return {};
    ids.push_back(pieces.ids.at(piece));
    word.remove_prefix(piece.size() - lead);
  }
  return ids;
}

}  // namespace

bool is_white_space(char32_t letter) {
  const auto category = category_of(letter);
  return (letter >= '\t' && letter <= '\r') || letter == 0x85 ||
         (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

void WordPiece::cut(std::string_view text, const Pieces& pieces, TokenIds& ids) const {
  std::string word;
  size_t letters = 0;
  const auto end_word = [&] {
    if (word.empty()) return;
    const TokenIds found = letters > longest_word ? TokenIds() : longest_pieces(word, continuation, pieces);
    ids.insert(ids.end(), found.begin(), found.end());
    if (found.empty()) ids.push_back(pieces.unknown);
    word.clear();
    letters = 0;
  };
  for (const char32_t letter : normalised(text, *this)) {
    const bool is_space = is_white_space(letter);
    const bool stands_alone = is_space || is_punctuation(letter);
    if (stands_alone) end_word();
    if (is_space) continue;
    append_utf8(word, letter);
    ++letters;
    if (stands_alone) end_word();
  }
  end_word();
}

}  // namespace cm::embeddings
