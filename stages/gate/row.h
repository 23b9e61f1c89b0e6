// A statement as a row of pieces, each with its part in the rule: the form in which two are aligned.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stages/gate/stance.h"

namespace cm::gate {

struct Claim;
struct Family;

// What a phrase is to the rule. In "for tests, use SQLite", tests is the topic and SQLite is chosen.
enum class Slot { plain, chosen, value, quality, source, goal, place, means, topic, occasion };

// What data/gate/slots.txt says of a term.
struct WordClass {
  int spare_verb = 0;  // the number of its line, or 0
  int opposites = 0;
  bool is_spare_noun = false;
  bool is_placing = false;
  bool is_adding = false;
  bool is_numbered = false;
};

// A word, a listed phrase, a number, a path or a flag. Grammar and filler make no piece.
struct Piece {
  std::string text;
  std::string_view written;  // points into Claim::text
  Slot slot = Slot::plain;
  Stance stance = Stance::positive;
  int clause = 0;
  int phrase = 0;
  WordClass word;
  std::span<const Family* const> families;
  std::span<const std::string> kin;
  std::string unit;
  bool is_number = false;
  bool is_name = false;  // of a tool, a path, or anything in code or with a capital
  bool is_listed = false;
  bool is_verbatim = false;  // a name or a part of code, for which no synonym will do
  bool is_joined = false;    // stands next to an "and" or an "or"
  bool is_reason = false;
  bool is_exception = false;
  bool reverses = false;
};

// Small words that change a rule by being there.
struct Qualifiers {
  bool may = false;
  bool needless = false;
  bool only = false;
  bool but = false;
  bool some = false;
  bool either = false;
  bool then = false;
  bool without = false;
  bool occasion = false;
  bool condition = false;
  bool copula = false;
};

struct Row {
  std::vector<Piece> pieces;
  Qualifiers has;
};

// `claim` has its terms and literals, and `words` and `stances` are those of its text.
Row row_of(const Claim& claim, std::span<const text::Word> words, std::span<const WordStance> stances);

}  // namespace cm::gate
