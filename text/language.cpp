#include "text/language.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/resources.h"
#include "base/strings.h"
#include "base/unicode.h"

namespace cm::text {
namespace {

const std::map<std::string, std::string>& locales_by_spelling() {
  static const auto table = [] {
    std::map<std::string, std::string> result;
    for (const auto& line : list_resource("data/notes/locales.txt")) {
      const auto spellings = split(line, ' ');
      for (const auto spelling : spellings) result.emplace(fold(spelling), spellings.front());
    }
    return result;
  }();
  return table;
}

struct Alphabet {
  const char* locale;
  char32_t first;
  char32_t last;
  int weight;  // roughly, how many Latin letters one character stands for
};
constexpr auto scripts = std::to_array<Alphabet>({{"en", U'a', U'z', 1},
                                                  {"ko", 0xAC00, 0xD7AF, 4},
                                                  {"ru", 0x0400, 0x04FF, 2},
                                                  {"el", 0x0370, 0x03FF, 2},
                                                  {"he", 0x0590, 0x05FF, 2},
                                                  {"ar", 0x0600, 0x06FF, 2},
                                                  {"hi", 0x0900, 0x097F, 2},
                                                  {"bn", 0x0980, 0x09FF, 2},
                                                  {"th", 0x0E00, 0x0E7F, 2}});

}  // namespace

std::optional<std::string> locale_named(std::string_view name) {
  const auto& table = locales_by_spelling();
  std::string tag = replace_all(fold(trim(name)), "_", "-");
  if (const auto found = table.find(tag); found != table.end()) return found->second;
  static const RE2 with_region("([a-z]{2})-[a-z]{2}");
  std::string language;
  if (RE2::FullMatch(tag, with_region, &language) && table.contains(language)) return tag;
  return std::nullopt;
}

Language language_of(std::string_view text) {
  size_t kana = 0;
  size_t han = 0;
  size_t marks = 0;
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    // The first two bytes of a character in UTF-8 give its block.
    const auto first = static_cast<unsigned char>(text[at]);
    if (first < 0xE3 || first > 0xE9) continue;
    const auto second = static_cast<unsigned char>(text[at + 1]);
    ++(first != 0xE3 || second > 0x83 ? han : second == 0x80 ? marks : kana);
  }
  // An English sentence that names something in Japanese is still English.
  if (kana + han == 0 || kana + han + marks < static_cast<size_t>(std::ranges::count(text, ' '))) return Language::en;
  return kana * 10 > han ? Language::ja : Language::zh;
}

std::string locale_by_script(std::string_view text) {
  if (const Language language = language_of(text); language != Language::en)
    return language == Language::ja ? "ja" : "zh";
  std::map<std::string, std::int64_t> weights{{"en", 1}};
  while (!text.empty()) {
    const char32_t character = take_code_point(text);
    for (const auto& script : scripts) {
      if (character >= script.first && character <= script.last) weights[script.locale] += script.weight;
    }
  }
  return std::ranges::max_element(weights, {}, [](const auto& item) { return item.second; })->first;
}

}  // namespace cm::text
