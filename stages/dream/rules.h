// Dreaming without a model.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "index/projects.h"
#include "index/vocabulary.h"
#include "stages/dream/importance.h"

namespace cm {

// Raise it when the rules improve: every stored source is then dreamt again.
inline constexpr int rules_version = 1;

struct Digest {
  Entry entry;  // without its importance
  ImportanceFactors factors;
};

// The entry of a source, from all its turns. Each memory has its evidence filled in, with the turn's id and a quote
// that is a literal part of that turn's text. It may run on any thread, given a vocabulary that no longer changes.
Digest digest_by_rules(const Vocabulary& vocabulary, const Source& source, std::span<const Turn> turns);

// Adds the importance, which depends on what the store already has. Writes nothing.
Entry rated_entry(Store& store, const Source& source, Digest digest);

// Only the memories of that entry, in the order of their turns.
std::vector<Candidate> candidates_by_rules(const Vocabulary& vocabulary, const Source& source,
                                           std::span<const Turn> turns);

// A short key and a category for a statement that came without them.
struct Label {
  std::string key;
  Category category = Category::conventions;
};
Label label_statement(const Vocabulary& vocabulary, std::string_view statement);

}  // namespace cm
