#include "stages/read/read.h"

#include <algorithm>
#include <map>

#include "agents/bundle.h"
#include "agents/transcript.h"
#include "base/error.h"
#include "base/job_queue.h"
#include "base/lists.h"
#include "index/database.h"
#include "index/purge.h"
#include "index/sources.h"
#include "stages/read/agent_files.h"
#include "stages/read/commits.h"
#include "stages/read/notes.h"
#include "stages/read/second_thoughts.h"
#include "stages/read/visits.h"
#include "text/sensitive.h"

namespace cm::read {
namespace {

// A file of this size without one turn is in a format that has changed.
constexpr std::int64_t sizeable_bytes = 200'000;
// Bounds memory: each holds one batch.
constexpr size_t most_read_ahead = 16;

std::unique_ptr<agents::Reading> open_source(const PendingSource& pending, const index::PrivacyRules& rules) {
  const index::Source& source = pending.source;
  if (const agents::Format* format = agents::format_of(source.kind)) {
    return pending.bundled ? agents::open_bundled(*format, source, *pending.bundled, rules)
                           : agents::open_transcript(*format, source, rules);
  }
  if (source.kind == index::commit_kind) return open_commit(source, rules);
  return open_agent_file(source, pending.location.project);
}

class Job {
 public:
  Job(const PendingSource& pending, index::Privacy& privacy) : pending_(&pending) {
    try {
      rules_ = &privacy.rules_in(pending.source.cwd, pending.source.project);
    } catch (const Error& error) {
      problem_ = error.what();
    }
    // A file that could not be opened for the survey has no project, so nothing of it may be stored yet.
    if (pending.source.cwd.empty()) problem_ = pending.source.error;
  }

  // Reads the next batch, on any thread.
  void advance() {
    const index::Source& source = pending_->source;
    if (pending_->state == SourceState::undreamt || source.kind == index::note_kind) return;
    try {
      if (!problem_.empty()) throw Error(problem_);
      if (!reading_) reading_ = open_source(*pending_, *rules_);
      batch = reading_->next();
    } catch (const std::exception& error) {
      batch = {.source = source};
      batch.source.stamp = {};
      // A file that was deleted since the survey has nothing more to give.
      batch.source.error = is_taken(source.file) ? error.what() : "";
    }
    if (batch.is_last) reading_.reset();
  }

  agents::Batch batch;

 private:
  const PendingSource* pending_;
  const index::PrivacyRules* rules_ = nullptr;
  std::string problem_;
  std::unique_ptr<agents::Reading> reading_;
};

void store_rewinds(index::Database& db, const agents::Batch& batch) {
  for (const auto& id : index::tied_sources(db, batch.source.id)) {
    if (id != batch.source.id && !(id.starts_with(batch.source.id) && is_visit({.id = id}))) continue;
    for (const agents::LineRange& lines : batch.rewinds) rewind_lines(db, id, lines);
    if (batch.left_standing) rewind_all_but(db, id, *batch.left_standing);
  }
}

void store_batch(index::Store& store, index::Privacy& privacy, const PendingSource& pending, agents::Batch batch,
                 std::span<const index::Turn> from_history, ReadResult& result) {
  index::Database& db = store.db();
  index::Source& source = batch.source;
  index::Transaction transaction(db);
  for (const auto& tie : pending.ties) index::tie_source(db, source.id, tie);
  // Asked now and not in the survey: a hook may have hidden it since.
  const auto stored = index::find_source(db, source.id);
  const bool hiding_erases_nothing =
      batch.is_closed && std::ranges::none_of(index::tied_sources(db, source.id),
                                              [&](const auto& id) { return index::find_source(db, id).has_value(); });
  if (batch.is_private || hiding_erases_nothing || (stored && stored->hidden) ||
      index::is_any_hidden(db, pending.ties)) {
    transaction.commit();
    index::hide_source(store, source.id, source.file);
    result = {.source = *index::find_source(db, source.id), .bytes = result.bytes + batch.bytes};
    return;
  }
  if (stored) {
    if (stored->project != 0) source.project = stored->project;
    source.extractor = stored->extractor;
    source.dreamt_to = stored->dreamt_to;
    if (stored->file != source.file) index::move_evidence(db, source.id, source.file);
  }
  if (source.kind == index::memory_kind || source.kind == index::decisions_kind)
    drop_echoes(db, source.project, batch.turns);
  store_visits(store, privacy, batch, result.visits);
  index::save_source(db, source);
  if (batch.heard_again) classify_again(db, source.id, *batch.heard_again);
  index::add_turns(db, source.id, batch.turns);
  for (const index::Turn& turn : batch.turns) {
    if (turn.is_typed() && text::takes_back_last_message(turn.text))
      index::purge_exchange_before(db, {.source = source.id, .line = turn.line});
  }
  if (!batch.rewinds.empty() || (batch.left_standing && stored)) store_rewinds(db, batch);
  if (batch.is_last && source.error.empty()) hand_over(db, source, from_history);
  if (stored) source.extractor = index::find_source(db, source.id)->extractor;
  if (!source.cwd.empty()) index::forget_unread(db, source.file);
  transaction.commit();
  if (pending.state == SourceState::fresh && result.bytes == 0 && batch.turns.empty() &&
      batch.bytes >= sizeable_bytes) {
    warn(fmt::format("{} is large, but cm found no turn in it; its format may have changed", source.file.string()));
  }
  result.source = std::move(source);
  result.skipped_lines += batch.skipped_lines;
  result.bytes += batch.bytes;
}

ReadResult store_source(index::Store& store, index::Privacy& privacy, const PendingSource& pending, Job& job,
                        index::GroupCommit& group) {
  if (pending.source.kind == index::note_kind) return read_note(store, pending);
  if (pending.state == SourceState::undreamt)
    return {index::find_source(store.db(), pending.source.id).value_or(pending.source)};
  ReadResult result;
  std::vector<index::Turn> from_history;
  if (!pending.bundled && agents::is_bundled(pending.source))
    from_history = index::typed_turns_of(store.db(), pending.source.id);
  while (true) {
    const bool is_last = job.batch.is_last;
    store_batch(store, privacy, pending, std::move(job.batch), from_history, result);
    if (is_last || result.source.hidden) return result;
    group.commit_if_due();
    job.advance();
  }
}

}  // namespace

void read_sources(index::Store& store, std::span<const PendingSource> sources,
                  const std::function<bool(const ReadResult&)>& on_read) {
  if (sources.empty()) return;
  index::Privacy privacy(store);
  JobQueue<Job> jobs;
  auto unstarted = sources.begin();
  index::GroupCommit group(store.db());
  bool hid_any = false;
  for (const auto& pending : sources) {
    while (unstarted != sources.end() && jobs.size() < most_read_ahead) {
      jobs.add([job = Job(*unstarted++, privacy)]() mutable {
        job.advance();
        return std::move(job);
      });
    }
    Job job = jobs.take();
    const ReadResult result = store_source(store, privacy, pending, job, group);
    hid_any = hid_any || result.source.hidden;
    if (!on_read(result) ||
        !std::ranges::all_of(result.visits, [&](const auto& visit) { return on_read({visit.second}); }))
      break;
    group.commit_if_due();
  }
  group.commit();
  if (hid_any) index::erase_purged_text(store.db());
}

index::Source fresh_source(index::Store& store, std::string_view name) {
  // A stored source whose file has not changed needs no survey.
  const auto stored = index::find_source(store.db(), name);
  if (!stored || (!stored->hidden && stored->kind != index::commit_kind &&
                  (stamp_of(stored->file) != stored->stamp ||
                   (agents::format_of(stored->kind) != nullptr && agents::is_outdated(*stored))))) {
    std::vector<PendingSource> named = survey_sources(store, std::nullopt, 0).pending;
    std::erase_if(named, [&](const PendingSource& pending) {
      const std::string_view id = pending.source.id;
      return name.empty() || !(id.starts_with(name) || id.substr(id.find(':') + 1).starts_with(name));
    });
    read_sources(store, named, [](const ReadResult& result) {
      if (!result.source.error.empty()) warn(result.source.error);
      return true;
    });
  }
  index::Source source = index::resolve_source(store.db(), name);
  if (source.hidden || index::Privacy(store, index::Privacy::Use::erasing).excludes(source))
    fail("{} is private, so cm keeps nothing of it", source.id);
  if (source.cwd.empty() && !source.error.empty()) fail("{}", source.error);
  return source;
}

std::vector<index::Source> latest_conversations(index::Store& store, const index::Location& location, size_t most) {
  std::map<std::string, index::Source> known;
  for (const auto& source : index::list_sources(store.db(), location.project.id)) known[source.id] = source;
  for (const auto& pending : survey_sources(store, location, 0).pending) {
    known[pending.source.id] = pending.source;
    if (pending.bundled) known[pending.source.id].stamp = pending.bundled->stamp;
  }
  std::vector<index::Source> latest;
  for (auto& [id, source] : known) {
    if (!source.parent.empty() || agents::format_of(source.kind) == nullptr) continue;
    const auto stamp = agents::is_bundled(source) ? std::optional(source.stamp) : stamp_of(source.file);
    if (!stamp) continue;
    source.stamp = *stamp;
    latest.push_back(std::move(source));
  }
  std::ranges::stable_sort(latest, std::greater(),
                           [](const index::Source& source) { return source.stamp.modified_ns; });
  keep_first(latest, most);
  return latest;
}

}  // namespace cm::read
