#include "text/sensitive.h"

#include <re2/re2.h>

#include <algorithm>
#include <unordered_set>

#include "base/error.h"
#include "base/resources.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "text/redact.h"
#include "text/words.h"

namespace cm::text {
namespace {

std::string sensitive_pattern(const std::string& name) {
  static const Strings lines = list_resource("data/read/sensitive.txt");
  Strings choices;
  for (const auto& line : lines) {
    if (line.starts_with(name + ": ")) choices.push_back(line.substr(name.size() + 2));
  }
  return "(?i:" + join(choices, "|") + ")";
}

class Tell {
 public:
  explicit Tell(const std::string& name) : pattern_(sensitive_pattern(name), RE2::Quiet) {
    if (!pattern_.ok()) fail("a pattern `{}` of data/read/sensitive.txt is invalid: {}", name, pattern_.error());
  }

  bool is_in(std::string_view text) const { return RE2::PartialMatch(text, pattern_); }

  std::string replaced_in(std::string_view text, const char* filler) const {
    std::string rest(text);
    RE2::GlobalReplace(&rest, pattern_, filler);
    return rest;
  }

 private:
  RE2 pattern_;
};

// The runs of ASCII between spaces, quotes and brackets, without the punctuation of the sentence around them.
std::vector<std::string_view> ascii_tokens(std::string_view text) {
  const auto is_inside = [](char c) { return c > ' ' && c < '\x7F' && !contains("\"'`()[]{}<>,;|=:\\", {&c, 1}); };
  std::vector<std::string_view> tokens;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t start = at;
    while (at < text.size() && is_inside(text[at])) ++at;
    std::string_view token = text.substr(start, at - start);
    while (token.starts_with('*')) token.remove_prefix(1);
    while (token.ends_with('.') || token.ends_with('?')) token.remove_suffix(1);
    if (token.ends_with("**")) token.remove_suffix(2);
    if (token.size() >= 4) tokens.push_back(token);
  }
  return tokens;
}

// Each is more like a secret than the one before.
enum class TokenLook { word, value, guessable, no_word };

TokenLook look_of(std::string_view token) {
  if (token.size() < 6 && std::ranges::all_of(token, is_letter)) return TokenLook::word;
  static const Tell technical("technical");
  static const Tell no_word("no_word");
  static const Tell guessable("guessable");
  static const Tell value("value");
  const std::string rest = technical.replaced_in(token, "/");
  if (token.size() >= 6 && no_word.is_in(rest)) return TokenLook::no_word;
  if (token.size() >= 6 && guessable.is_in(rest)) return TokenLook::guessable;
  return value.is_in(rest) ? TokenLook::value : TokenLook::word;
}

bool talks_of_login(std::string_view text) {
  static const Tell talk("login_talk");
  return talk.is_in(text);
}

bool talks_of_keys(std::string_view text) {
  static const Tell talk("key_talk");
  return talk.is_in(text);
}

bool is_familiar(std::string_view word) {
  static const std::unordered_set<std::string> stems = [] {
    std::unordered_set<std::string> found;
    for (const char* list :
         {"words/everyday", "words/stop", "search/common_words", "search/programming_words", "vocabulary/concepts",
          "vocabulary/synonyms", "vocabulary/tools", "gate/rivals", "gate/choices", "gate/slots"}) {
      for (const auto& line : list_resource(fmt::format("data/{}.txt", list))) {
        for (const auto& listed : words_of(line)) found.insert(english_stem(listed.text));
      }
    }
    return found;
  }();
  return stems.contains(english_stem(ascii_lower(word)));
}

// A password can be any word. It shows by standing bare, where a value would, and by being no word of the trade.
bool has_strange_value(std::string_view text) {
  static const Tell locked("locked");
  static const Tell value_place("value_place");
  static const Tell describes("describes");
  if (!locked.is_in(text)) return false;
  return std::ranges::any_of(words_of(text), [&](const Word& word) {
    if (word.text.size() < 5 || !std::ranges::all_of(word.written, is_letter) || describes.is_in(word.text))
      return false;
    const auto at = static_cast<size_t>(word.written.data() - text.data());
    return value_place.is_in(std::string(text).replace(at, word.written.size(), "◊")) && !is_familiar(word.text);
  });
}

std::string with_narrow_letters(std::string_view text) {
  std::string narrow;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t letter = take_code_point(text);
    if (letter >= U'！' && letter <= U'～') {
      narrow += static_cast<char>(letter - U'！' + U'!');
    } else {
      narrow += before.substr(0, before.size() - text.size());
    }
  }
  return narrow;
}

}  // namespace

bool may_be_sensitive(std::string_view line) {
  static const Tell ordinary("ordinary");
  static const Tell detail("detail");
  static const Tell general_talk("general_talk");
  static const Tell one_secret("one_secret");
  static const Tell access_talk("access_talk");
  static const Tell quoted("quoted");
  if (contains(redact(line), redacted_mark) || asks_not_to_be_kept(line)) return true;
  const std::string text = ordinary.replaced_in(with_narrow_letters(line), " ");
  if (detail.is_in(text) || one_secret.is_in(general_talk.replaced_in(text, "\n"))) return true;
  const bool talks = talks_of_login(text) || talks_of_keys(text);
  if ((talks && quoted.is_in(text)) || has_strange_value(text)) return true;
  const TokenLook enough = talks || access_talk.is_in(text) ? TokenLook::value : TokenLook::no_word;
  return std::ranges::any_of(ascii_tokens(text), [&](std::string_view token) { return look_of(token) >= enough; });
}

std::string credential_talk() {
  return sensitive_pattern("login_talk") + "|" + sensitive_pattern("key_talk");
}

bool looks_like_password(std::string_view token) {
  static const Tell named_thing("named_thing");
  return look_of(token) >= TokenLook::guessable && !named_thing.is_in(token);
}

std::vector<std::string_view> odd_tokens_near_talk(std::string_view text) {
  constexpr size_t reach = 80;
  constexpr size_t shortest_key = 10;
  std::vector<std::string_view> odd;
  for (const auto line : split_lines(text)) {
    if (!talks_of_login(line) && !talks_of_keys(line)) continue;
    for (const auto token : ascii_tokens(line)) {
      if (!looks_like_password(token)) continue;
      const auto start = static_cast<size_t>(token.data() - line.data());
      const size_t from = start - std::min(start, reach);
      const std::string_view near = line.substr(from, start - from + token.size() + reach);
      if (talks_of_login(near) ||
          (look_of(token) == TokenLook::no_word && token.size() >= shortest_key && talks_of_keys(near)))
        odd.push_back(token);
    }
  }
  return odd;
}

bool asks_not_to_be_kept(std::string_view typed) {
  static const Tell keep_out("keep_out");
  return keep_out.is_in(typed);
}

bool takes_back_last_message(std::string_view typed) {
  static const Tell take_back("take_back");
  return take_back.is_in(typed);
}

}  // namespace cm::text
