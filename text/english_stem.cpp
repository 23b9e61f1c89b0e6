// Martin Porter's second algorithm, as of Snowball 2.2. Stems are stored, so they must be the same in every build:
// later versions of libstemmer give others, and conda-forge has none.
#include <algorithm>
#include <array>
#include <span>

#include "base/strings.h"
#include "text/words.h"

namespace cm::text {
namespace {

struct Ending {
  std::string_view from;
  std::string_view to;
  std::string_view after;  // if not empty, one of these letters must come before it
};

constexpr auto irregular_stems = std::to_array<Ending>({{"skis", "ski"},
                                                        {"skies", "sky"},
                                                        {"dying", "die"},
                                                        {"lying", "lie"},
                                                        {"tying", "tie"},
                                                        {"idly", "idl"},
                                                        {"gently", "gentl"},
                                                        {"ugly", "ugli"},
                                                        {"early", "earli"},
                                                        {"only", "onli"},
                                                        {"singly", "singl"},
                                                        {"sky", "sky"},
                                                        {"news", "news"},
                                                        {"howe", "howe"},
                                                        {"atlas", "atlas"},
                                                        {"cosmos", "cosmos"},
                                                        {"bias", "bias"},
                                                        {"andes", "andes"}});
constexpr auto stems_with_no_tense = std::to_array<std::string_view>(
    {"inning", "outing", "canning", "herring", "earring", "proceed", "exceed", "succeed"});

// In each list, an ending stands before those that it ends with.
constexpr auto double_endings = std::to_array<Ending>(
    {{"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"},   {"anci", "ance"},        {"abli", "able"},
     {"entli", "ent"},   {"izer", "ize"},    {"ization", "ize"}, {"ation", "ate"},        {"ator", "ate"},
     {"alism", "al"},    {"aliti", "al"},    {"alli", "al"},     {"fulness", "ful"},      {"ousli", "ous"},
     {"ousness", "ous"}, {"iveness", "ive"}, {"iviti", "ive"},   {"biliti", "ble"},       {"bli", "ble"},
     {"ogi", "og", "l"}, {"fulli", "ful"},   {"lessli", "less"}, {"li", "", "cdeghkmnrt"}});
constexpr auto outer_endings = std::to_array<Ending>({{"ational", "ate"},
                                                      {"tional", "tion"},
                                                      {"alize", "al"},
                                                      {"icate", "ic"},
                                                      {"iciti", "ic"},
                                                      {"ical", "ic"},
                                                      {"ful"},
                                                      {"ness"}});
constexpr auto verbal_ending = std::to_array<Ending>({{"ative"}});
constexpr auto last_endings = std::to_array<Ending>({{"al"},
                                                     {"ance"},
                                                     {"ence"},
                                                     {"er"},
                                                     {"ic"},
                                                     {"able"},
                                                     {"ible"},
                                                     {"ant"},
                                                     {"ement"},
                                                     {"ment"},
                                                     {"ent"},
                                                     {"ism"},
                                                     {"ate"},
                                                     {"iti"},
                                                     {"ous"},
                                                     {"ive"},
                                                     {"ize"},
                                                     {"ion", "", "st"}});

// Works on one byte for each letter. A y that is a consonant is written Y.
class Stemmer {
 public:
  explicit Stemmer(std::string letters) : word_(std::move(letters)) {
    for (size_t at = 0; at < word_.size(); ++at) {
      if (word_[at] == 'y' && (at == 0 || is_vowel(at - 1))) word_[at] = 'Y';
    }
    first_region_ = region_after(0);
    for (const std::string_view prefix : {"gener", "commun", "arsen"}) {
      if (word_.starts_with(prefix)) first_region_ = prefix.size();
    }
    second_region_ = region_after(first_region_);
  }

  std::string stem() && {
    drop_plural();
    if (std::ranges::find(stems_with_no_tense, word_) == stems_with_no_tense.end()) {
      drop_tense();
      const size_t size = word_.size();
      if (size > 2 && (word_.back() == 'y' || word_.back() == 'Y') && !is_vowel(size - 2)) word_.back() = 'i';
      replace_ending(double_endings, first_region_);
      if (!replace_ending(outer_endings, first_region_)) replace_ending(verbal_ending, second_region_);
      replace_ending(last_endings, second_region_);
      drop_last_letter();
    }
    std::ranges::replace(word_, 'Y', 'y');
    return std::move(word_);
  }

 private:
  static constexpr std::string_view vowels = "aeiouy";

  static bool is_among(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }
  bool is_vowel(size_t at) const { return is_among(word_[at], vowels); }
  bool has_vowel_before(size_t end) const { return word_.find_first_of(vowels) < end; }

  // What follows the first consonant that follows a vowel.
  size_t region_after(size_t start) const {
    const size_t consonant = word_.find_first_not_of(vowels, word_.find_first_of(vowels, start));
    return consonant == std::string::npos ? word_.size() : consonant + 1;
  }

  bool has_short_syllable_before(size_t end) const {
    if (end < 2 || is_vowel(end - 1) || !is_vowel(end - 2)) return false;
    return end == 2 || (!is_vowel(end - 3) && !is_among(word_[end - 1], "wxY"));
  }

  // The length of the first of these that the word ends with, or 0.
  size_t ending_among(std::initializer_list<std::string_view> endings) const {
    for (const auto ending : endings) {
      if (word_.ends_with(ending)) return ending.size();
    }
    return 0;
  }

  void cut(size_t count) { word_.resize(word_.size() - count); }

  void drop_plural() {
    cut(ending_among({"'s'", "'s", "'"}));
    if (word_.ends_with("sses")) {
      cut(2);
    } else if (ending_among({"ied", "ies"}) > 0) {
      cut(word_.size() > 4 ? 2 : 1);
    } else if (word_.size() > 2 && word_.back() == 's' && ending_among({"us", "ss"}) == 0 &&
               has_vowel_before(word_.size() - 2)) {
      cut(1);
    }
  }

  void drop_tense() {
    if (const size_t length = ending_among({"eedly", "eed"})) {
      if (word_.size() - length >= first_region_) cut(length - 2);
      return;
    }
    const size_t length = ending_among({"ingly", "edly", "ing", "ed"});
    if (length == 0 || !has_vowel_before(word_.size() - length)) return;
    cut(length);
    if (ending_among({"bb", "dd", "ff", "gg", "mm", "nn", "pp", "rr", "tt"}) > 0) {
      cut(1);
    } else if (ending_among({"at", "bl", "iz"}) > 0 ||
               (word_.size() == first_region_ && has_short_syllable_before(word_.size()))) {
      word_ += 'e';
    }
  }

  // Replaces the longest of the endings if it lies in the region. False if the word has none of them.
  bool replace_ending(std::span<const Ending> endings, size_t region) {
    const auto found = std::ranges::find_if(endings, [&](const Ending& one) { return word_.ends_with(one.from); });
    if (found == endings.end()) return false;
    const size_t start = word_.size() - found->from.size();
    if (start >= region && (found->after.empty() || is_among(word_[start - 1], found->after))) {
      word_.resize(start);
      word_ += found->to;
    }
    return true;
  }

  void drop_last_letter() {
    if (ending_among({"e", "ll"}) == 0) return;
    const size_t last = word_.size() - 1;
    const bool is_idle_e = word_.back() == 'e' && last >= first_region_ && !has_short_syllable_before(last);
    if (last >= second_region_ || is_idle_e) cut(1);
  }

  std::string word_;
  size_t first_region_ = 0;
  size_t second_region_ = 0;
};

bool starts_letter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

}  // namespace

std::string english_stem(std::string_view word) {
  const auto irregular = std::ranges::find(irregular_stems, word, &Ending::from);
  if (irregular != irregular_stems.end()) return std::string(irregular->to);
  if (std::ranges::count_if(word, starts_letter) < 3) return std::string(word);
  if (word.starts_with('\'')) word.remove_prefix(1);

  // Only ASCII endings change, so all up to the last other letter is put back as it was.
  std::string letters;
  size_t kept_bytes = 0;
  size_t kept_letters = 0;
  for (size_t at = 0; at < word.size(); ++at) {
    if (starts_letter(word[at])) letters += word[at];
    if (is_ascii(word[at])) continue;
    kept_bytes = at + 1;
    kept_letters = letters.size();
  }
  return Stemmer(std::move(letters)).stem().replace(0, kept_letters, word.substr(0, kept_bytes));
}

}  // namespace cm::text
