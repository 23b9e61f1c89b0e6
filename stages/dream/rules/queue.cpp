#include "stages/dream/rules/queue.h"

#include <algorithm>

#include "base/job_queue.h"
#include "index/entries.h"
#include "index/sources.h"
#include "stages/dream/rules/rules.h"

namespace cm::rules {
namespace {

// These bound memory, since the rules hold all the turns of each source that they work on.
constexpr size_t most_ahead = 8;
constexpr size_t many_turns = 20'000;
// A copy of the vocabulary takes milliseconds to make, so it may lack this many new names.
constexpr size_t most_names_behind = 32;

// What a model or an agent made of a source stands; the rules only bring its outline up to date.
void restore_judgement(index::Database& db, index::Entry judged) {
  const index::Entry by_rules = *index::find_entry(db, judged.source);
  judged.sections = by_rules.sections;
  judged.data_points = by_rules.data_points;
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
    if (earlier && earlier->author != index::Entry().author) restore_judgement(store.db(), *earlier);
  }
  source.extractor = dream::rules_version;
  source.dreamt_to = dreamt.last_turn;
  index::save_source(store.db(), source);
  transaction.commit();
}

bool mentions_any(const std::vector<index::Turn>& turns, std::span<const std::string> names) {
  return !names.empty() && std::ranges::any_of(turns, [&](const index::Turn& turn) {
    const std::string text = ascii_lower(turn.text);
    return std::ranges::any_of(names, [&](const std::string& name) { return contains(text, name); });
  });
}

}  // namespace

// The writer's vocabulary grows with each entry, so the threads work from a copy. A source that mentions a name which
// the copy lacks is dreamt again, and so the result is the same as with no threads.
struct RulesQueue::State {
  struct Job {
    Dreamt dreamt;
    std::vector<index::Turn> turns;
    size_t names_known = 0;
  };

  void store_all_but(size_t count) {
    while (jobs.size() > count) {
      Job job = jobs.take();
      if (mentions_any(job.turns, std::span(new_names).subspan(job.names_known))) {
        job.dreamt = apply_rules(writer.vocabulary(), job.dreamt.source, job.turns);
      }
      for (const auto& name : job.dreamt.digest ? job.dreamt.digest->entry.concepts : Strings()) {
        if (!writer.vocabulary().knows(name)) new_names.push_back(ascii_lower(name));
      }
      store_dreamt(store, writer, std::move(job.dreamt));
    }
  }

  void refresh_copy() {
    if (copy && new_names.size() - names_in_copy < most_names_behind) return;
    copy = std::make_shared<const index::Vocabulary>(store.db());
    names_in_copy = new_names.size();
    copy->concepts_in("");  // loads it now, since only this thread may use the store
  }

  index::Store& store;
  dream::EntryWriter& writer;
  std::shared_ptr<const index::Vocabulary> copy;
  Strings new_names;
  size_t names_in_copy = 0;
  JobQueue<Job> jobs;
};

RulesQueue::RulesQueue(index::Store& store, dream::EntryWriter& writer) : state_(new State{store, writer}) {}
RulesQueue::~RulesQueue() = default;

void RulesQueue::add(const index::Source& source) {
  std::vector<index::Turn> turns = index::turns_of(state_->store.db(), source.id);
  state_->store_all_but(turns.size() > many_turns ? 0 : most_ahead);
  state_->refresh_copy();
  state_->jobs.add([source, turns = std::move(turns), copy = state_->copy, known = state_->names_in_copy]() mutable {
    Dreamt dreamt = apply_rules(*copy, source, turns);
    return State::Job{std::move(dreamt), std::move(turns), known};
  });
}

void RulesQueue::finish() {
  state_->store_all_but(0);
}

}  // namespace cm::rules
