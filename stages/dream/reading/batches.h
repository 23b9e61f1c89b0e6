// What a model has yet to read of one project, in calls of a bounded size.
#pragma once

#include <deque>
#include <vector>

#include "index/model_ledger.h"
#include "stages/dream/reading/exchanges.h"

namespace cm::reading {

// A source, or as much of a long one as fits into a call.
struct Stretch {
  index::Source source;
  std::vector<Exchange> exchanges;
  index::RowId ends_at = 0;  // the last turn that it covers, read or left out
  int failures = 0;
};

// Oldest first.
using Batch = std::vector<Stretch>;

class Backlog {
 public:
  // Newest first, so that a cap leaves out the oldest; sources on which the model has failed come last.
  Backlog(index::Database& db, index::RowId project);

  bool empty() const { return waiting_.empty(); }
  const std::deque<Stretch>& waiting() const { return waiting_; }
  // Sources whose unread turns are all surely nothing.
  const std::vector<Stretch>& hollow() const { return hollow_; }

  // Gives how many sources that leaves out.
  std::int64_t keep_first(std::int64_t most_sources);
  // Never empty. Each earlier failure on its first source halves the size.
  Batch take(std::int64_t most_tokens);
  void put_back(Batch batch);
  // The rest of a source cannot be read before the part that failed.
  void drop(const std::string& source);

 private:
  std::deque<Stretch> waiting_;
  std::vector<Stretch> hollow_;
};

std::string render_batch(const Batch& batch);

}  // namespace cm::reading
