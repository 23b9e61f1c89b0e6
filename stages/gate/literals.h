// The parts of a statement that mean exactly what they spell: numbers, paths, flags and names from code.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stages/gate/stance.h"

namespace cm::gate {

enum class LiteralKind { number, path, flag, name };

struct Literal {
  LiteralKind kind = LiteralKind::name;
  std::string text;  // folded; a number is in its dimension's smallest unit, so that "1 min" and "60s" are equal
  std::string written;
  std::string unit;  // a number's dimension, such as "time"
  size_t first = 0;  // its words, a unit included
  size_t last = 0;
  Stance stance = Stance::positive;
  // Answers "which?" or "where?", as after "in", "is" or "use". Two such can clash; two objects of a verb only add up.
  bool is_value = false;
  bool is_proper = false;  // a name that only its capital marks
};

std::vector<Literal> literals_of(std::string_view text, std::span<const text::Word> words,
                                 std::span<const WordStance> stances);

// Equal, or one is a shorter form of the other: 3.11 and 3.11.4, retry.ts and src/retry.ts.
bool agree(const Literal& left, const Literal& right);

}  // namespace cm::gate
