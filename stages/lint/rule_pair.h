// Whether two statements of the instruction files repeat or contradict each other. They are read as the gate reads
// them, but judged more strictly: a file is full of neighbours that differ in one word on purpose, and the gate would
// rather hold a memory back than miss a conflict.
#pragma once

#include <string>

#include "stages/gate/claim.h"
#include "stages/markdown/statements.h"

namespace cm {

struct WrittenRule {
  Claim claim;
  Claim label;   // the "**label**:" before it
  Claim place;   // its headings and what introduces it
  Strings code;  // its code spans, in order of text

  static WrittenRule read(const ClaimReader& reader, const Statement& statement);
};

Verdict relation_between(const WrittenRule& a, const WrittenRule& b);

}  // namespace cm
