#include "stages/dream/rules/queue.h"

#include <algorithm>

#include "base/job_queue.h"
#include "index/entries.h"
#include "index/sources.h"
#include "stages/dream/rules/rules.h"
#include "text/sensitive.h"

namespace cm::rules {
namespace {

// These bound memory, since the rules hold all the turns of each source that they work on.
constexpr size_t most_ahead = 8;
constexpr size_t many_turns = 20'000;

// What a model or an agent made of a source stands; the rules only bring its outline up to date.
void restore_judgement(index::Database& db, index::Entry judged) {
  const index::Entry by_rules = *index::find_entry(db, judged.source);
  judged.sections = by_rules.sections;
  judged.data_points = by_rules.data_points;
  if (index::is_rated_by_rubric(judged)) judged.importance = by_rules.importance;
  index::save_entry(db, judged);
}

struct Dreamt {
  index::Source source;
  index::RowId last_turn = 0;
  std::optional<Digest> digest;
};

Dreamt apply_rules(const index::Vocabulary& vocabulary, const index::Source& source,
                   const std::vector<index::Turn>& turns) {
  if (turns.empty()) return {source, source.dreamt_to};
  // A subagent's work is part of its parent's, unless a person spoke to it.
  if (!source.parent.empty() && std::ranges::none_of(turns, &index::Turn::is_typed)) return {source, turns.back().id};
  return {source, turns.back().id, digest_by_rules(vocabulary, source, turns)};
}

void store_dreamt(index::Store& store, dream::EntryWriter& writer, Dreamt dreamt) {
  index::Source& source = dreamt.source;
  index::Transaction transaction(store.db());
  // A fork that was read meanwhile may have made it private.
  if (const auto stored = index::find_source(store.db(), source.id); stored && stored->hidden) return;
  if (dreamt.digest) {
    const auto earlier = index::find_entry(store.db(), source.id);
    writer.write(source, rated_entry(store, source, std::move(*dreamt.digest)));
    if (earlier && !earlier->is_by_rules()) restore_judgement(store.db(), *earlier);
  }
  source.extractor = dream::rules_version;
  source.dreamt_to = dreamt.last_turn;
  index::save_source(store.db(), source);
  transaction.commit();
}

}  // namespace

struct RulesQueue::State {
  void store_all_but(size_t count) {
    while (jobs.size() > count) store_dreamt(store, writer, jobs.take());
  }

  index::Store& store;
  dream::EntryWriter& writer;
  std::optional<index::Vocabulary> vocabulary;  // for the threads, which the writer's may not be shared with
  JobQueue<Dreamt> jobs;
};

RulesQueue::RulesQueue(index::Store& store, dream::EntryWriter& writer) : state_(new State{store, writer}) {}
RulesQueue::~RulesQueue() = default;

void RulesQueue::add(const index::Source& source) {
  std::vector<index::Turn> turns = index::turns_of(state_->store.db(), source.id);
  for (index::Turn& turn : turns) {
    // What "don't remember that" meant is purged, so it would hit the message before. Both still end an exchange.
    if (turn.is_rewound() || (turn.is_typed() && text::takes_back_last_message(turn.text))) turn.text.clear();
  }
  state_->store_all_but(turns.size() > many_turns ? 0 : most_ahead);
  // Loaded here, since only this thread may use the store.
  if (!state_->vocabulary) state_->vocabulary.emplace(state_->store.db()).concepts_in("");
  state_->jobs.add([source, turns = std::move(turns), vocabulary = &*state_->vocabulary] {
    return apply_rules(*vocabulary, source, turns);
  });
}

void RulesQueue::finish() {
  state_->store_all_but(0);
}

}  // namespace cm::rules
