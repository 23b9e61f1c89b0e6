// Reads what a statement is for and against, word by word.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "text/terms.h"

namespace cm::gate {

// `open` is mentioned and neither asked for nor ruled out: a subject, a condition or a reason.
enum class Stance { positive, negative, open };

struct WordStance {
  Stance stance = Stance::positive;
  int clause = 0;
  bool is_reason = false;
  bool is_exception = false;  // after "unless"
  bool is_cue = false;        // only grammar, such as "instead of"
  bool reverses = false;      // a verb such as "skip", which negates its object
  bool in_code = false;
};

// One for each of `words`, which are those of `text`. With `forbidden`, a text that negates nothing is negated whole.
std::vector<WordStance> stances_of(std::string_view text, std::span<const text::Word> words, bool forbidden);

// Whether a heading or lead-in, such as "Never:", forbids the items under it.
bool is_forbidding(std::string_view lead);

}  // namespace cm::gate
