#include "stages/dream/dream.h"

#include <algorithm>

#include "base/error.h"
#include "base/job_queue.h"
#include "index/embeddings/turn_vectors.h"
#include "index/entries.h"
#include "index/search_index.h"
#include "index/sources.h"
#include "stages/consolidate/consolidate.h"
#include "stages/dream/rules.h"
#include "stages/gate/topic_meaning.h"
#include "stages/maintain/gc.h"
#include "stages/notes/dream_notes.h"
#include "stages/notes/notes.h"
#include "stages/read/read.h"

namespace cm {
namespace {

// These bound memory, since the rules hold all the turns of each source that they work on.
constexpr size_t most_rules_ahead = 8;
constexpr std::int64_t large_source_bytes = 20'000'000;

// An empty file whose time is the news, so that a night with nothing new changes no byte of the store.
Path last_dream_file(const Places& places) {
  return places.data / "last-dream";
}

std::int64_t count_blocked(const std::vector<Admitted>& admitted) {
  return std::ranges::count(admitted, Fate::blocked, &Admitted::fate);
}

// What a model or an agent made of a source stands; the rules only bring its outline up to date.
void restore_judgement(Database& db, Entry judged) {
  const Entry by_rules = *find_entry(db, judged.source);
  judged.sections = by_rules.sections;
  judged.data_points = by_rules.data_points;
  save_entry(db, judged);
}

// They are built on first use, and only then can threads share them.
void build_tables(const Vocabulary& vocabulary) {
  vocabulary.concepts_in("");
  vocabulary.terms("");
}

struct Dreamt {
  Source source;
  RowId last_turn = 0;
  std::optional<Digest> digest;
};

Dreamt apply_rules(const Vocabulary& vocabulary, const Source& source, const std::vector<Turn>& turns) {
  if (turns.empty()) return {source, source.dreamt_to};
  // A subagent's work is part of its parent's, unless a person spoke to it.
  if (!source.parent.empty() && std::ranges::none_of(turns, &Turn::is_typed)) return {source, turns.back().id};
  return {source, turns.back().id, digest_by_rules(vocabulary, source, turns)};
}

std::int64_t store_dreamt(Store& store, EntryWriter& writer, Dreamt dreamt) {
  Source& source = dreamt.source;
  std::vector<Admitted> admitted;
  Transaction transaction(store.db());
  // A fork that was read meanwhile may have made it private.
  if (const auto stored = find_source(store.db(), source.id); stored && stored->hidden) return 0;
  if (dreamt.digest) {
    const auto earlier = find_entry(store.db(), source.id);
    admitted =
        writer.write(source, defer_to_model(store, source, rated_entry(store, source, std::move(*dreamt.digest))));
    if (earlier && earlier->author != Entry().author) restore_judgement(store.db(), *earlier);
  }
  source.extractor = rules_version;
  source.dreamt_to = dreamt.last_turn;
  save_source(store.db(), source);
  transaction.commit();
  return count_blocked(admitted);
}

void dream_sources(Store& store, EntryWriter& writer, const DreamRequest& request, DreamReport& report) {
  Survey survey = survey_sources(store, request.selection, rules_version);
  if (survey.files_found == 0 && survey.pending.empty()) report.nothing_found = nothing_found_message(survey);
  const auto pending = std::ssize(survey.pending);
  std::erase_if(survey.pending, [](const PendingSource& item) { return item.source.kind == note_kind; });
  const std::span batch =
      std::span(survey.pending).first(static_cast<size_t>(std::min(request.limit, std::ssize(survey.pending))));
  // The writer's own vocabulary grows meanwhile, so the rules' threads get another.
  const Vocabulary vocabulary(store.db());
  if (!batch.empty()) build_tables(vocabulary);
  JobQueue<Dreamt> jobs;
  const auto store_all_but = [&](size_t count) {
    while (jobs.size() > count) report.blocked += store_dreamt(store, writer, jobs.take());
  };
  std::vector<Source> read;
  read_sources(store, batch, [&](const ReadResult& result) {
    report.bytes += result.bytes;
    report.skipped_lines += result.skipped_lines;
    if (!result.source.error.empty()) {
      report.failures.push_back(result.source);
    } else {
      if (!result.source.hidden) {
        read.push_back({.project = result.source.project, .cwd = result.source.cwd});
        store_all_but(result.bytes > large_source_bytes ? 0 : most_rules_ahead);
        jobs.add([&vocabulary, source = result.source, turns = turns_of(store.db(), result.source.id)] {
          return apply_rules(vocabulary, source, turns);
        });
      }
      ++report.sources;
    }
    return request.go_on(
        fmt::format("Dreaming: {} of {} sources, {} MB", report.sources, batch.size(), report.bytes >> 20));
  });
  store_all_but(0);
  note_rules_applied(store, read);
  report.sources += dream_notes(store, writer, request.selection, request.limit - report.sources).dreamt;
  report.waiting = std::max<std::int64_t>(0, pending - report.sources);
}

}  // namespace

std::int64_t dream_source(Store& store, EntryWriter& writer, const Source& source) {
  return store_dreamt(store, writer, apply_rules(writer.vocabulary(), source, turns_of(store.db(), source.id)));
}

DreamReport dream(Store& store, const DreamRequest& request) {
  DreamReport report;
  purge_excluded(store);
  if (request.selection && is_excluded(store, *request.selection)) {
    report.notes.push_back(
        fmt::format("{} is excluded; `cm config include` lets it in again.", request.selection->checkout.string()));
    return report;
  }
  if (request.selection) enrol(store.db(), *request.selection);
  report.notes = absorb_all_edits(store, request.selection);
  EntryWriter writer(store);
  dream_sources(store, writer, request, report);
  const auto project = request.selection ? std::optional(request.selection->project.id) : std::nullopt;
  report.cascade = dream_with_model(store, writer, project, request.limit, request.go_on);
  report.blocked += count_blocked(report.cascade.admitted);
  if (request.go_on("Consolidating")) consolidate(store, request.selection);
  report.publications = publish(store, request.selection);
  if (store.access() != Access::rehearse) finish_dream(store);
  embed_new_turns(store, project, request.go_on);
  if (request.go_on("Finishing")) embed_new_sections(store);
  return report;
}

void finish_dream(Store& store) {
  update_search_index(store.db());
  collect_garbage_if_due(store);
  write_file(last_dream_file(store.places), "");
}

Time last_dream_time(const Places& places) {
  return stamp_of(last_dream_file(places)).value_or(FileStamp()).modified_ns / 1'000'000;
}

}  // namespace cm
