// Ties a memory from outside to the words that a person typed, so that no model or agent can invent one.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "stages/gate/claim.h"

namespace cm::gate {

// A quote that was found in a typed turn.
struct Citation {
  const index::Source* source = nullptr;
  std::span<const index::Turn> turns;  // all of the source's
  size_t index = 0;
  std::string_view quote;  // points into that turn's text
};

// In every typed turn of the source that holds it.
std::vector<Citation> citations_of(const index::Source& source, std::span<const index::Turn> turns,
                                   std::string_view quote);
// Why there is none, and how to correct that.
std::string explain_refusal(const index::Vocabulary& vocabulary, std::span<const index::Turn> turns,
                            const std::string& quote);

// The fact once for each citation, with the whole sentence as its receipt. Unless those turns and their context visibly
// support the value, its grade falls to `likely` and `doubt` says why. Its scope becomes no wider than the person said.
// `established` is a text whose details need no support, since earlier turns gave it.
std::vector<index::Candidate> ground(const index::Vocabulary& vocabulary, const ClaimReader& reader,
                                     const index::Candidate& fact, std::span<const Citation> citations,
                                     std::string_view established = {});

}  // namespace cm::gate
