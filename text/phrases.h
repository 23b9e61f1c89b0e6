#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/strings.h"
#include "text/terms.h"

namespace cm::text {

// Finds listed phrases among words: spaced words whole and in any inflection, CJK as substrings.
class PhraseTable {
 public:
  struct Found {
    size_t value = 0;
    size_t first = 0;
    size_t end = 0;
  };

  enum class Inflection { any, none };
  explicit PhraseTable(Inflection inflection = Inflection::any) : inflection_(inflection) {}

  // A phrase keeps its first value. A leading "=" marks a name that is also a common word, such as Go or make: in
  // running text it counts only as code, or capitalised in mid-sentence. A leading "!" matches without inflection.
  void add(std::string_view phrase, size_t value);
  // The value of a text that is one whole phrase.
  std::optional<size_t> value_of(std::string_view text) const;
  // The value of a phrase of one word that inflects.
  std::optional<size_t> value_of_stem(const std::string& stemmed) const;
  // From left to right, the longest at each place.
  std::vector<Found> find_all(std::span<const Word> words) const;

 private:
  struct Node {
    std::optional<size_t> value;
    bool only_as_name = false;
  };
  using Nodes = std::unordered_map<std::string, Node>;  // holds every prefix of a phrase too

  static std::optional<Found> longest(const Nodes& nodes, const Strings& keys, std::span<const Word> words,
                                      size_t first);

  Inflection inflection_;
  Nodes exact_;
  Nodes stemmed_;
};

// One line of a list of the form "name: member, member".
struct WordGroup {
  std::string name;
  Strings members;
};

// Ours, then the user's. A line with no ": " is a name alone.
std::vector<WordGroup> word_groups(std::string_view resource);

}  // namespace cm::text
