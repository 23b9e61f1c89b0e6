// Translates terms by what a user's own translated notes show: which terms keep turning up in parallel paragraphs.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/strings.h"

namespace cm::gate {

class Lexicon {
 public:
  // The terms of one paragraph in two languages.
  void add(const std::string& locale, Strings terms, const std::string& other_locale, Strings other_terms);

  std::optional<std::string> translate(const std::string& term, const std::string& from, const std::string& to) const;

 private:
  // One language's half of the paragraphs that it shares with another.
  struct Side {
    std::vector<Strings> paragraphs;
    std::unordered_map<std::string, std::vector<size_t>> places;

    void add(Strings terms);
  };
  std::map<std::pair<std::string, std::string>, Side> sides_;  // by its own locale, then the other
};

}  // namespace cm::gate
