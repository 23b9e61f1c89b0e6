// Dreaming without a model.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "index/importance.h"
#include "index/vocabulary.h"
#include "stages/dream/entry_writer.h"

namespace cm::rules {

struct Digest {
  index::Entry entry;  // without its importance
  index::ImportanceFactors factors;
};

// The entry of a source, from all its turns. Each memory has its evidence filled in, with the turn's id and a quote
// that is a literal part of that turn's text. It may run on any thread, given a vocabulary that no longer changes.
Digest digest_by_rules(const index::Vocabulary& vocabulary, const index::Source& source,
                       std::span<const index::Turn> turns);

// Adds the importance, which depends on how the source has been used. Writes nothing.
index::Entry rated_entry(index::Store& store, const index::Source& source, Digest digest);

// Only the memories of that entry, in the order of their turns.
std::vector<index::Candidate> candidates_by_rules(const index::Vocabulary& vocabulary, const index::Source& source,
                                                  std::span<const index::Turn> turns);

}  // namespace cm::rules
