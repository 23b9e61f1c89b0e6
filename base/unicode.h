#pragma once

#include <string>
#include <string_view>

namespace cm {

// Takes one code point off the front of a non-empty text. An invalid byte is taken alone and gives U+FFFD.
char32_t take_code_point(std::string_view& text);
void append_utf8(std::string& text, char32_t code_point);

bool is_valid_utf8(std::string_view text);
// Replaces each invalid byte with U+FFFD.
std::string to_valid_utf8(std::string_view text);

// NFKC and case folding: the form in which two texts are compared.
std::string fold(std::string_view text);

// Han, kana or Hangul.
bool is_cjk(char32_t code_point);
// A letter, digit or combining mark of any script.
bool is_word_character(char32_t code_point);

// At most `max_bytes`, cut between code points and ending in "…" if anything was cut.
std::string shorten(std::string_view text, size_t max_bytes);

// A rough count of model tokens: four ASCII bytes, or one other character, to a token.
int estimate_tokens(std::string_view text);

}  // namespace cm
