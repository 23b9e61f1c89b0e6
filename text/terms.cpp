#include "text/terms.h"

#include <algorithm>
#include <unordered_set>

#include "base/resources.h"

namespace cm::text {
namespace {

using WordSet = std::unordered_set<std::string>;

constexpr size_t longest_cjk_listed = 6;  // in characters
constexpr size_t longest_term = 120;      // in bytes: anything longer is a hash or encoded data

WordSet load_words(std::string_view name) {
  WordSet words;
  for (const auto& word : word_resource(name)) words.insert(ascii_lower(word));
  return words;
}

class TermMaker {
 public:
  TermMaker(std::span<const Word> words, Noise noise) : words_(words), noise_(noise) {}

  std::vector<Term> make() {
    for (size_t first = 0; first < words_.size();) {
      const Script script = words_[first].script;
      size_t end = first + 1;
      while (end < words_.size() && words_[end].attached && words_[end].script == script) ++end;
      if (script == Script::spaced) add_spaced(first, end);
      if (script != Script::spaced && script != Script::hiragana) add_cjk(first, end);
      first = end;
    }
    return std::move(terms_);
  }

 private:
  bool is_dropped(std::string_view word) const {
    return is_stop_word(word) || (noise_ == Noise::drop && is_noise_word(word));
  }

  void add_word(const std::string& word, size_t index) {
    if (word.size() <= longest_term && !is_dropped(word)) terms_.push_back({stem(word), index, index});
  }

  void add_spaced(size_t first, size_t end) {
    std::string whole;
    for (size_t index = first; index < end; ++index) {
      const Word& word = words_[index];
      whole += word.text;
      const Strings parts = word.text.size() <= longest_term ? parts_of(word) : Strings{};
      if (parts.empty()) add_word(word.text, index);
      for (const auto& part : parts) add_word(part, index);
      if (!parts.empty()) terms_.push_back({stem(word.text), index, index, true});
    }
    // Without its punctuation, so that user_id, user-id and userId are one.
    if (end - first > 1 && whole.size() <= longest_term) terms_.push_back({stem(whole), first, end - 1, true});
  }

  // How many characters from `first` on spell a dropped word.
  size_t dropped_length(size_t first, size_t end) const {
    std::string text;
    size_t length = 0;
    for (size_t index = first; index < std::min(end, first + longest_cjk_listed); ++index) {
      text += words_[index].text;
      if (is_dropped(text)) length = index - first + 1;
    }
    return length;
  }

  void add_cjk(size_t first, size_t end) {
    size_t start = first;
    for (size_t index = first; index < end;) {
      const size_t dropped = dropped_length(index, end);
      if (dropped > 0) add_bigrams(start, index);
      index += std::max<size_t>(dropped, 1);
      if (dropped > 0) start = index;
    }
    add_bigrams(start, end);
  }

  void add_bigrams(size_t first, size_t end) {
    // サーバ and サーバー are one word.
    if (end > first && words_[end - 1].text == "ー") --end;
    if (end - first == 1) terms_.push_back({words_[first].text, first, first});
    for (size_t index = first; index + 1 < end; ++index) {
      terms_.push_back({words_[index].text + words_[index + 1].text, index, index + 1});
    }
  }

  std::span<const Word> words_;
  Noise noise_;
  std::vector<Term> terms_;
};

}  // namespace

std::string stem(std::string_view word) {
  if (word.size() < 3 || word.size() > longest_term || word.back() < 'a' || word.back() > 'z') return std::string(word);
  thread_local WordCache known;
  return known.get(word, english_stem);
}

bool is_stop_word(std::string_view word) {
  static const WordSet words = load_words("data/words/stop.txt");
  return words.contains(std::string(word));
}

bool is_noise_word(std::string_view word) {
  static const WordSet words = load_words("data/words/noise.txt");
  return words.contains(std::string(word));
}

std::vector<Term> terms_of_words(std::span<const Word> words, Noise noise) {
  return TermMaker(words, noise).make();
}

Strings terms_of(std::string_view text, Noise noise) {
  Strings texts;
  for (auto& term : terms_of_words(words_of(text), noise)) texts.push_back(std::move(term.text));
  return texts;
}

}  // namespace cm::text
