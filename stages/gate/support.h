// Whether a conversation visibly says what a memory claims. It compares words, so it errs towards a review.
#pragma once

#include <string>
#include <string_view>

#include "index/vocabulary.h"

namespace cm::gate {

struct QuoteContext {
  std::string quote;
  std::string said;    // the quote's turn, with whatever that turn takes up: "yes" says what the assistant proposed
  std::string around;  // the turns near it, which can supply a detail but never the rule itself
  bool takes_up = false;
};

// Why the grounds do not support `value`; empty if they do.
std::string find_unsupported(const index::Vocabulary& vocabulary, std::string_view value, const QuoteContext& grounds);

// The first command, path, address, number or tool in `text` that the grounds do not show; empty if there is none.
std::string find_new_detail(const index::Vocabulary& vocabulary, std::string_view text, const QuoteContext& grounds);

// Whether two texts are in different languages, so that they may say the same and share no term.
bool is_other_language(std::string_view one, std::string_view other);

// How many terms of `text` are also in `other`, as a share of them all.
double share_of_terms(const index::Vocabulary& vocabulary, std::string_view text, std::string_view other);

}  // namespace cm::gate
