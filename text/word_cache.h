#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace cm::text {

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
