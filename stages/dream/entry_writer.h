// The one path by which an entry is stored, whether rules, a model or an agent made it.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "stages/gate/admission.h"

namespace cm::dream {

// Raise it when the rules improve: every stored source is then dreamt again.
inline constexpr int rules_version = 1;

// Keep one for a batch: it loads the vocabulary and each project's gate once.
class EntryWriter {
 public:
  explicit EntryWriter(index::Store& store) : store_(store), vocabulary_(store.db()) {}

  // Makes the concepts canonical, sends each memory through the gate and stores the entry, in one transaction.
  // Each memory's evidence must already point at the turn that holds its quote.
  std::vector<gate::Admitted> write(const index::Source& source, index::Entry entry);

  index::Vocabulary& vocabulary() { return vocabulary_; }
  gate::Admission& admission(index::RowId project);

 private:
  index::Store& store_;
  index::Vocabulary vocabulary_;
  std::map<index::RowId, std::unique_ptr<gate::Admission>> admissions_;
};

}  // namespace cm::dream
