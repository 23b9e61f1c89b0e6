// The phrases of a typed text that may name a subject. Which of them do is for the whole project to show.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/vocabulary.h"

namespace cm::rules {

struct Naming {
  std::string key;  // see text::subject_key()
  std::string written;
  bool is_known = false;  // to the vocabulary, and `written` is its canonical name
  bool as_noun = false;   // stands where a thing's name would, or is written like one
  Strings parts;          // of a pair of words: the keys of those that may be subjects alone
  size_t setting = 0;     // a hash of it with the words around it; 0 if those are too few to tell a stock phrase by
};

std::vector<Naming> namings_in(const index::Vocabulary& vocabulary, std::string_view typed);

}  // namespace cm::rules
