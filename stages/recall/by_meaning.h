// What embeddings add to search: a score on BM25's scale for how far a turn stands out by being near the query.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "index/embeddings/meaning.h"
#include "stages/recall/ranking.h"

namespace cm::recall {

// Changes nothing while embeddings are off or broken.
class MeaningSearch {
 public:
  explicit MeaningSearch(index::Store& store);

  // Sets the query that the rest answer for.
  void ask(const std::string& query);
  // Orders the results anew, and adds near turns that have no word of the query. `corpus` must stay where it is.
  void fuse(const Corpus& corpus, Ranking& ranking);
  // Takes a memory's score by words, which may be 0.
  double score_of(const index::Memory& memory, double by_words);
  // Embeds these in one batch, ahead of score_of().
  void prepare(const std::vector<index::Memory>& memories);

 private:
  using Place = std::pair<std::int64_t, std::int64_t>;  // a source's number and a turn's ordinal
  struct Turns {
    embeddings::VectorTable table;
    std::vector<Place> places;  // in order
    embeddings::Vector mean;
    std::vector<float> along_mean;  // of each row
  };
  const Turns& turns_of(const Corpus& corpus);
  std::vector<float> prominence(const Turns& turns, const std::vector<float>& cosines) const;

  index::Store& store_;
  std::shared_ptr<embeddings::Meaning> meaning_;
  std::optional<embeddings::Vector> query_;
  std::map<const Corpus*, Turns> turns_;
  std::map<std::string, embeddings::VectorTable> memories_;
};

}  // namespace cm::recall
