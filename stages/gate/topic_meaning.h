// What embeddings add to the topic gate: how near an idea is to each section of the notes, in any words or language.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "index/embeddings/meaning.h"
#include "stages/gate/coverage.h"

namespace cm::gate {

// `works` must outlive it. With a null `meaning` it changes nothing.
class TopicMeaning {
 public:
  // Embeds the sections that have no vector yet.
  TopicMeaning(std::shared_ptr<embeddings::Meaning> meaning, const std::vector<index::Work>& works);

  // Takes and gives the best section of each work, best first.
  std::vector<Covering> weigh(std::vector<Covering> by_words, const std::string& idea) const;

 private:
  std::shared_ptr<embeddings::Meaning> meaning_;
  std::vector<Covering> places_;  // of the table's rows
  std::optional<embeddings::VectorTable> table_;
};

// Embeds new sections ahead of time, so that no check waits for them. Does nothing with embeddings off.
void embed_new_sections(index::Store& store);

}  // namespace cm::gate
