// What a model has yet to read of one project, in as few requests as fit.
#pragma once

#include <deque>
#include <vector>

#include "index/model_ledger.h"
#include "stages/dream/reading/exchanges.h"

namespace cm::reading {

// A source on which a model has failed this often is left to the rules.
inline constexpr int most_failures = 6;

// A conversation, or as much of a long one as fits into a request.
struct Stretch {
  index::Source source;
  std::vector<Exchange> exchanges;
  index::RowId ends_at = 0;  // the last turn that it covers, read or left out
  int failures = 0;
};

// Oldest first.
using Batch = std::vector<Stretch>;

std::int64_t tokens_of(const Batch& batch);

class Backlog {
 public:
  // Oldest first, so that the last word comes last. Sources on which the model has failed follow the others.
  Backlog(index::Database& db, index::RowId project, std::int64_t most_sources);

  bool empty() const { return waiting_.empty(); }
  const std::deque<Stretch>& waiting() const { return waiting_; }
  // Sources whose unread turns are not worth a request.
  const std::vector<Stretch>& hollow() const { return hollow_; }
  // How many sources `most_sources` left out.
  std::int64_t left_out() const { return left_out_; }

  // Never empty. Each earlier failure on its sources halves the size.
  Batch take(std::int64_t most_tokens);
  void put_back(Batch batch);
  // The rest of a source cannot be read before the part that failed.
  void drop(const std::string& source);

 private:
  std::deque<Stretch> waiting_;
  std::vector<Stretch> hollow_;
  std::int64_t left_out_ = 0;
};

}  // namespace cm::reading
