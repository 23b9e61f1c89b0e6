#include "stages/dream/batches.h"

#include <algorithm>

#include "base/unicode.h"
#include "index/sources.h"

namespace cm {
namespace {

constexpr int most_halvings = 3;
// Each source also costs an entry in the reply, which must not be cut off.
constexpr size_t most_sources_in_a_call = 24;

std::int64_t tokens_of(const Passage& passage) {
  return estimate_tokens(render_exchanges(passage.source, passage.exchanges));
}

// Takes from the front of a passage that is too long for one call; at least one exchange.
Passage take_start(Passage& passage, std::int64_t most_tokens) {
  auto end = passage.exchanges.begin();
  for (std::int64_t tokens = estimate_tokens(end++->text()); end + 1 < passage.exchanges.end(); ++end) {
    tokens += estimate_tokens(end->text());
    if (tokens > most_tokens) break;
  }
  Passage start{passage.source, {passage.exchanges.begin(), end}, (end - 1)->turn, passage.failures};
  passage.exchanges.erase(passage.exchanges.begin(), end);
  return start;
}

}  // namespace

Backlog::Backlog(Database& db, RowId project) {
  for (const auto& id : sources_unread_by_model(db, project)) {
    const Source source = *find_source(db, id);
    const ModelProgress progress = model_progress(db, id);
    std::vector<Turn> turns = turns_of(db, id);
    std::erase_if(turns, [&](const Turn& turn) { return turn.id > source.dreamt_to; });
    Passage passage{source, exchanges_of(turns, progress.read_to), source.dreamt_to, progress.failures};
    if (passage.exchanges.empty()) {
      hollow_.push_back(std::move(passage));
    } else {
      waiting_.push_back(std::move(passage));
    }
  }
  std::ranges::stable_sort(waiting_, {}, &Passage::failures);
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
  std::ranges::stable_sort(batch, {}, [](const Passage& passage) { return passage.exchanges.front().time; });
  return batch;
}

void Backlog::put_back(Batch batch) {
  for (auto& passage : batch) {
    if (empty() || waiting_.front().source.id != passage.source.id) {
      waiting_.push_front(std::move(passage));
      continue;
    }
    auto& rest = waiting_.front().exchanges;
    rest.insert(rest.begin(), passage.exchanges.begin(), passage.exchanges.end());
  }
}

void Backlog::drop(const std::string& source) {
  std::erase_if(waiting_, [&](const Passage& passage) { return passage.source.id == source; });
}

std::string render_batch(const Batch& batch) {
  std::string text;
  for (const auto& passage : batch) {
    if (!passage.exchanges.empty()) text += "\n" + render_exchanges(passage.source, passage.exchanges);
  }
  return text;
}

}  // namespace cm
