// Rules out most texts by how their words start, which spares stemming a thousand memories.
#pragma once

#include <bitset>
#include <string_view>

namespace cm {

class WordStarts {
 public:
  // Takes a search term, or a word that a stemmer would not bring to it, such as "bought".
  void add(std::string_view term);

  bool may_be_in(std::string_view text) const;
  bool may_start(std::string_view word) const;

 private:
  static constexpr size_t slots = 8192;

  std::bitset<slots> starts_;
};

}  // namespace cm
