// What embeddings add to the gate. They see that two wordings are about one thing, and are blind to "not", numbers and
// rivals. So they make a duplicate only of a pair in which the words found no difference.
#pragma once

#include <memory>
#include <vector>

#include "index/embeddings/meaning.h"
#include "stages/gate/compare.h"

namespace cm::gate {

class SecondOpinion {
 public:
  explicit SecondOpinion(std::shared_ptr<embeddings::Meaning> meaning) : meaning_(std::move(meaning)) {}

  // Numbered from 0, as the collection's items are. Embedded when the next candidate comes.
  void add(const std::string& text, const std::string& lead);

  // Of the candidate to each statement: 0 where the model cannot tell. Empty if it can tell nothing.
  std::vector<float> closeness_to(const std::string& candidate);

 private:
  std::shared_ptr<embeddings::Meaning> meaning_;
  size_t added_ = 0;
  std::vector<size_t> numbers_;  // of the table's rows, and then of those that wait
  Strings waiting_;
  embeddings::VectorTable table_;
};

// `words` with the closeness of the two statements weighed in.
Comparison with_meaning(Comparison words, double closeness, Against against);

}  // namespace cm::gate
