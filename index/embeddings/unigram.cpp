#include <utf8proc.h>

#include <cstring>
#include <optional>

#include "base/unicode.h"
#include "index/embeddings/pieces.h"

namespace cm::embeddings {
namespace {

constexpr char32_t word_mark = U'▁';

// A byte count, a double-array trie of that size, and the replacements that its leaves point to.
class CharacterMap {
 public:
  explicit CharacterMap(std::string_view compiled) {
    const size_t size = number_at(compiled, 0);
    if (compiled.size() < sizeof(std::uint32_t) + size) return;
    trie_ = compiled.substr(sizeof(std::uint32_t), size);
    replacements_ = compiled.substr(sizeof(std::uint32_t) + size);
  }

  // For the shortest key that starts the text.
  std::optional<std::string_view> replacement(std::string_view text) const {
    const auto offset_of = [](std::uint32_t unit) { return (unit >> 10U) << ((unit & 0x200U) >> 6U); };
    std::uint32_t node = offset_of(number_at(trie_, 0));
    for (const char letter : text) {
      const auto byte = static_cast<unsigned char>(letter);
      const std::uint32_t unit = number_at(trie_, node ^ byte);
      if (byte == 0 || (unit & 0x800000FFU) != byte) break;
      node ^= byte ^ offset_of(unit);
      if ((unit & 0x100U) == 0) continue;
      const size_t start = number_at(trie_, node) & 0x7FFFFFFFU;
      if (start >= replacements_.size()) break;
      return replacements_.substr(start, replacements_.find('\0', start) - start);
    }
    return std::nullopt;
  }

 private:
  static std::uint32_t number_at(std::string_view bytes, size_t index) {
    std::uint32_t number = 0;
    if (index < bytes.size() / sizeof number) std::memcpy(&number, bytes.data() + index * sizeof number, sizeof number);
    return number;
  }

  std::string_view trie_;
  std::string_view replacements_;
};

std::string_view take_letter(std::string_view& text) {
  const std::string_view before = text;
  take_code_point(text);
  return before.substr(0, before.size() - text.size());
}

std::string_view take_grapheme(std::string_view& text) {
  const std::string_view before = text;
  utf8proc_int32_t state = 0;
  auto last = static_cast<utf8proc_int32_t>(take_code_point(text));
  while (!text.empty()) {
    std::string_view rest = text;
    const auto next = static_cast<utf8proc_int32_t>(take_code_point(rest));
    if (utf8proc_grapheme_break_stateful(last, next, &state)) break;
    last = next;
    text = rest;
  }
  return before.substr(0, before.size() - text.size());
}

std::string normalised(std::string_view text, const CharacterMap& map) {
  constexpr size_t longest_mapped_whole = 5;
  std::string result;
  while (!text.empty()) {
    std::string_view grapheme = take_grapheme(text);
    if (const auto whole = grapheme.size() <= longest_mapped_whole ? map.replacement(grapheme) : std::nullopt) {
      result += *whole;
      continue;
    }
    while (!grapheme.empty()) {
      const std::string_view letter = take_letter(grapheme);
      result += map.replacement(letter).value_or(letter);
    }
  }
  return result;
}

void cut_word(std::string_view word, const Unigram& model, const Pieces& pieces, TokenIds& ids) {
  // The best way to reach each byte.
  struct Step {
    std::optional<double> score;
    size_t from = 0;
    std::int32_t id = 0;
  };
  std::vector<Step> best(word.size() + 1);
  best[0].score = 0;
  for (std::string_view rest = word; !rest.empty(); take_code_point(rest)) {
    const size_t start = word.size() - rest.size();
    bool is_one_letter = true;
    for (std::string_view after = rest; !after.empty() && rest.size() - after.size() < pieces.longest;) {
      take_code_point(after);
      const size_t end = word.size() - after.size();
      const auto piece = pieces.ids.find(word.substr(start, end - start));
      const bool is_known = piece != pieces.ids.end();
      if (is_known || is_one_letter) {
        const double score =
            *best[start].score + (is_known ? model.scores[static_cast<size_t>(piece->second)] : model.unknown_score);
        if (!best[end].score || score > *best[end].score) {
          best[end] = {score, start, is_known ? piece->second : pieces.unknown};
        }
      }
      is_one_letter = false;
    }
  }
  TokenIds reversed;
  for (size_t end = word.size(); end > 0; end = best[end].from) {
    const bool repeats_unknown =
        !reversed.empty() && reversed.back() == pieces.unknown && best[end].id == pieces.unknown;
    if (!repeats_unknown) reversed.push_back(best[end].id);
  }
  ids.insert(ids.end(), reversed.rbegin(), reversed.rend());
}

}  // namespace

void Unigram::cut(std::string_view text, const Pieces& pieces, TokenIds& ids) const {
  const std::string normal = normalised(text, CharacterMap(character_map));
  std::string word;
  for (std::string_view rest = normal; !rest.empty();) {
    const char32_t letter = take_code_point(rest);
    const bool is_space = is_white_space(letter);
    if (is_space || letter == word_mark) {
      cut_word(word, *this, pieces, ids);
      word.clear();
    }
    if (is_space) continue;
    if (word.empty() && letter != word_mark) append_utf8(word, word_mark);
    append_utf8(word, letter);
  }
  cut_word(word, *this, pieces, ids);
}

}  // namespace cm::embeddings
