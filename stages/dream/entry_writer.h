// The one path by which an entry is stored, whether rules, a model or an agent made it.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "stages/gate/admission.h"

namespace cm {

// Keep one for a batch: it loads the vocabulary and each project's gate once.
class EntryWriter {
 public:
  explicit EntryWriter(Store& store) : store_(store), vocabulary_(store.db()) {}

  // Makes the concepts canonical, sends each memory through the gate and stores the entry, in one transaction.
  // Each memory's evidence must already point at the turn that holds its quote.
  std::vector<Admitted> write(const Source& source, Entry entry);

  Vocabulary& vocabulary() { return vocabulary_; }
  Admission& admission(RowId project);

 private:
  Store& store_;
  Vocabulary vocabulary_;
  std::map<RowId, std::unique_ptr<Admission>> admissions_;
};

}  // namespace cm
