#include "stages/dream/reading/batches.h"

#include <algorithm>

#include "base/unicode.h"
#include "index/sources.h"

namespace cm::reading {
namespace {

constexpr int most_halvings = 3;
// Each source also costs an entry in the reply, which must not be cut off.
constexpr size_t most_sources_in_a_call = 24;

std::int64_t tokens_of(const Stretch& stretch) {
  return estimate_tokens(render_exchanges(stretch.source, stretch.exchanges));
}

// Takes from the front of a stretch that is too long for one call; at least one exchange.
Stretch take_start(Stretch& stretch, std::int64_t most_tokens) {
  auto end = stretch.exchanges.begin();
  for (std::int64_t tokens = estimate_tokens(end++->text()); end + 1 < stretch.exchanges.end(); ++end) {
    tokens += estimate_tokens(end->text());
    if (tokens > most_tokens) break;
  }
  Stretch start{stretch.source, {stretch.exchanges.begin(), end}, (end - 1)->turn, stretch.failures};
  stretch.exchanges.erase(stretch.exchanges.begin(), end);
  return start;
}

}  // namespace

Backlog::Backlog(index::Database& db, index::RowId project) {
  for (const auto& id : index::sources_unread_by_model(db, project)) {
    const index::Source source = *index::find_source(db, id);
    const index::ModelProgress progress = index::model_progress(db, id);
    std::vector<index::Turn> turns = index::turns_of(db, id);
    std::erase_if(turns, [&](const index::Turn& turn) { return turn.id > source.dreamt_to; });
    Stretch stretch{source, exchanges_of(turns, progress.read_to), source.dreamt_to, progress.failures};
    if (stretch.exchanges.empty()) {
      hollow_.push_back(std::move(stretch));
    } else {
      waiting_.push_back(std::move(stretch));
    }
  }
  std::ranges::stable_sort(waiting_, {}, &Stretch::failures);
}

std::int64_t Backlog::keep_first(std::int64_t most_sources) {
  const std::int64_t extra = std::max<std::int64_t>(0, std::ssize(waiting_) - most_sources);
  waiting_.erase(waiting_.end() - extra, waiting_.end());
  return extra;
}

Batch Backlog::take(std::int64_t most_tokens) {
  std::int64_t room = most_tokens >> std::min(waiting_.front().failures, most_halvings);
  if (tokens_of(waiting_.front()) > room && waiting_.front().exchanges.size() > 1)
    return {take_start(waiting_.front(), room)};
  Batch batch;
  do {
    room -= tokens_of(waiting_.front());
    batch.push_back(std::move(waiting_.front()));
    waiting_.pop_front();
  } while (!empty() && batch.size() < most_sources_in_a_call && tokens_of(waiting_.front()) <= room &&
           waiting_.front().failures == batch.front().failures);
  std::ranges::stable_sort(batch, {}, [](const Stretch& stretch) { return stretch.exchanges.front().time; });
  return batch;
}

void Backlog::put_back(Batch batch) {
  for (auto& stretch : batch) {
    if (empty() || waiting_.front().source.id != stretch.source.id) {
      waiting_.push_front(std::move(stretch));
      continue;
    }
    auto& rest = waiting_.front().exchanges;
    rest.insert(rest.begin(), stretch.exchanges.begin(), stretch.exchanges.end());
  }
}

void Backlog::drop(const std::string& source) {
  std::erase_if(waiting_, [&](const Stretch& stretch) { return stretch.source.id == source; });
}

std::string render_batch(const Batch& batch) {
  std::string text;
  for (const auto& stretch : batch) {
    if (!stretch.exchanges.empty()) text += "\n" + render_exchanges(stretch.source, stretch.exchanges);
  }
  return text;
}

}  // namespace cm::reading
