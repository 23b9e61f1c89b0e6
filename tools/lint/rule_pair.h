// Whether two statements of the instruction files repeat or contradict each other. They are read as the gate reads
// them, but judged more strictly: a file is full of neighbours that differ in one word on purpose, and the gate would
// rather hold a memory back than miss a conflict.
#pragma once

#include <string>

#include "index/tfidf.h"
#include "stages/gate/claim.h"
#include "text/statements.h"

namespace cm::lint {

struct WrittenRule {
  gate::Claim claim;
  gate::Claim label;              // the "**label**:" before it
  gate::Claim place;              // its headings and what introduces it
  Strings code;                   // its code spans, in order of text
  bool describes_a_name = false;  // it starts with code, as the entries of a list of files or commands do

  static WrittenRule read(const gate::ClaimReader& reader, const text::Statement& statement);
};

// The same terms in both, but for a negation, a number or a rival tool. This is safe even between neighbours.
index::Verdict literal_relation(const WrittenRule& a, const WrittenRule& b);

// For statements that were written apart: the gate's verdict, if it is the same in both directions.
index::Verdict reworded_relation(const WrittenRule& a, const WrittenRule& b, const index::TfIdf& collection);

}  // namespace cm::lint
