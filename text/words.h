// Cuts text into words, and stems them. The gate's terms and search's are both made of these.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/strings.h"

namespace cm::text {

enum class Script { spaced, han, katakana, hiragana, hangul };

// A word or number of a script that uses spaces, or one CJK character.
struct Word {
  std::string text;          // folded
  std::string_view written;  // points into the text
  Script script = Script::spaced;
  // Follows the word before it with no gap, or only with the punctuation of an identifier or a path.
  bool attached = false;
  bool follows_backtick = false;
};

// Keeps 3.11, don't and C++ whole.
std::vector<Word> words_of(std::string_view text);
// Folded. "parseHTTPHeader" gives parse, http, header; "30ms" gives 30, ms. A plain word gives nothing.
Strings parts_of(const Word& word);

struct SearchWord {
  std::string_view text;  // as written
  bool is_cjk = false;    // two characters of a CJK run, or its last one alone
  bool is_part = false;   // of the camelCase word that came before
};

// Calls `take` for each word, in order, cutting at all punctuation and copying nothing. Stored indexes depend on it.
void for_each_search_word(std::string_view text, const std::function<void(const SearchWord&)>& take);

// Takes a folded word. Thread safe.
std::string english_stem(std::string_view word);

// What a slow function made of recent words. A word has one slot, so a look-up touches memory once, and the size is
// bounded however many words there are. It starts small, since a hook sees only a few.
class WordCache {
 public:
  // The answer is valid until the next call.
  template <typename Make>
  const std::string& get(std::string_view word, Make make) {
    const size_t hash = std::hash<std::string_view>()(word);
    if (const Slot& slot = slot_for(hash); !word.empty() && slot.word == word) return slot.made;
    if (++misses_ > slots_.size() && slots_.size() < most_slots) slots_.assign(slots_.size() * 8, {});
    Slot& slot = slot_for(hash);
    slot.made = make(word);
    slot.word = word;
    return slot.made;
  }

 private:
  struct Slot {
    std::string word;
    std::string made;
  };
  static constexpr size_t most_slots = 32768;

  Slot& slot_for(size_t hash) { return slots_[hash & (slots_.size() - 1)]; }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  size_t misses_ = 0;
};

}  // namespace cm::text
