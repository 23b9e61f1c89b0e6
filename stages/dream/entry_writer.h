// The one path by which an entry is stored, whether rules, a model or an agent made it.
#pragma once

#include "stages/gate/admission.h"

namespace cm::dream {

// Raise it when the rules improve: every stored source is then dreamt again.
inline constexpr int rules_version = 2;

// Keep one for a batch: it loads the vocabulary once.
class EntryWriter {
 public:
  explicit EntryWriter(index::Store& store) : store_(store), vocabulary_(store.db()) {}

  // Makes the concepts canonical and stores the entry, in one transaction. The memories of an entry by the rules are
  // recorded, to be settled with the rest of the night's; any other author has admitted its own.
  void write(const index::Source& source, index::Entry entry);

  index::Vocabulary& vocabulary() { return vocabulary_; }

 private:
  index::Store& store_;
  index::Vocabulary vocabulary_;
};

}  // namespace cm::dream
