#include "stages/dream/reading/backlog.h"

#include <algorithm>
#include <ranges>

namespace cm::reading {
namespace {

std::int64_t tokens_in(const Stretch& stretch) {
  constexpr std::int64_t heading = 8;
  std::int64_t tokens = heading;
  for (const auto& exchange : stretch.exchanges) tokens += exchange.tokens();
  return tokens;
}

// Takes from the front of a stretch of several exchanges: at least one, and never all.
Stretch take_start(Stretch& stretch, std::int64_t most_tokens) {
  auto end = stretch.exchanges.begin();
  for (std::int64_t tokens = end++->tokens(); end + 1 < stretch.exchanges.end(); ++end) {
    tokens += end->tokens();
    if (tokens > most_tokens) break;
  }
  Stretch start{stretch.source, {stretch.exchanges.begin(), end}, (end - 1)->turn, stretch.failures};
  stretch.exchanges.erase(stretch.exchanges.begin(), end);
  return start;
}

}  // namespace

std::int64_t tokens_of(const Batch& batch) {
  std::int64_t tokens = 0;
  for (const auto& stretch : batch) tokens += tokens_in(stretch);
  return tokens;
}

Backlog::Backlog(index::Database& db, index::RowId project, std::int64_t most_sources) {
  for (const auto& id : index::sources_unread_by_model(db, project)) {
    const index::ModelProgress progress = index::model_progress(db, id);
    const auto source = index::find_source(db, id);
    if (!source || progress.failures >= most_failures) continue;
    std::vector<index::Turn> turns = index::turns_of(db, id);
    std::erase_if(turns, [&](const index::Turn& turn) { return turn.id > source->dreamt_to; });
    Stretch stretch{*source, exchanges_of(turns, progress.read_to), source->dreamt_to, progress.failures};
    stretch.exchanges.empty() ? hollow_.push_back(std::move(stretch)) : waiting_.push_back(std::move(stretch));
  }
  const auto has_only_chores = [](const Stretch& stretch) {
    return std::ranges::all_of(stretch.exchanges, &Exchange::is_chore);
  };
  if (std::ranges::all_of(waiting_, has_only_chores)) {
    std::ranges::move(std::exchange(waiting_, {}), std::back_inserter(hollow_));
  }
  std::ranges::stable_sort(
      waiting_, {}, [](const Stretch& stretch) { return std::pair(stretch.failures, stretch.exchanges.front().time); });
  left_out_ = std::max<std::int64_t>(0, std::ssize(waiting_) - most_sources);
  waiting_.erase(waiting_.end() - left_out_, waiting_.end());
}

Batch Backlog::take(std::int64_t most_tokens) {
  const int failures = waiting_.front().failures;
  std::int64_t total = 0;
  for (const auto& stretch : waiting_) total += stretch.failures == failures ? tokens_in(stretch) : 0;
  const std::int64_t most = std::max<std::int64_t>(1, std::min(most_tokens, total) >> failures);
  if (tokens_in(waiting_.front()) > most && waiting_.front().exchanges.size() > 1)
    return {take_start(waiting_.front(), most)};
  // Requests of one size, and no last one with next to nothing in it.
  const std::int64_t even = total / ((total + most - 1) / most);
  Batch batch;
  std::int64_t taken = 0;
  do {
    taken += tokens_in(waiting_.front());
    batch.push_back(std::move(waiting_.front()));
    waiting_.pop_front();
  } while (!empty() && waiting_.front().failures == failures && taken < even &&
           taken + tokens_in(waiting_.front()) <= most);
  return batch;
}

void Backlog::put_back(Batch batch) {
  for (auto& stretch : std::views::reverse(batch)) {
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

}  // namespace cm::reading
