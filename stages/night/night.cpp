#include "stages/night/night.h"

#include <algorithm>

#include "base/error.h"
#include "index/embeddings/turn_vectors.h"
#include "index/retention.h"
#include "index/search_index.h"
#include "index/sources.h"
#include "index/usage.h"
#include "stages/consolidate/consolidate.h"
#include "stages/dream/note_entries.h"
#include "stages/dream/rules/queue.h"
#include "stages/dream/rules/rules.h"
#include "stages/dream/rules/subjects.h"
#include "stages/gate/topic_meaning.h"
#include "stages/read/notes.h"
#include "stages/read/read.h"
#include "stages/read/second_thoughts.h"

namespace cm::night {
namespace {

// An empty file whose time is the news, so that a night with nothing new changes no byte of the store.
Path last_dream_file(const Places& places) {
  return places.data / "last-dream";
}

void dream_sources(index::Store& store, dream::EntryWriter& writer, const DreamRequest& request, DreamReport& report) {
  read::Survey survey = read::survey_sources(store, request.selection, dream::rules_version);
  if (survey.files_found == 0 && survey.pending.empty()) report.nothing_found = read::nothing_found_message(survey);
  const auto pending = std::ssize(survey.pending);
  std::erase_if(survey.pending, [](const read::PendingSource& item) { return item.source.kind == index::note_kind; });
  const std::span batch =
      std::span(survey.pending).first(static_cast<size_t>(std::min(request.limit, std::ssize(survey.pending))));
  rules::RulesQueue rules(store, writer);
  std::vector<index::Source> read;
  read::read_sources(store, batch, [&](const read::ReadResult& result) {
    report.bytes += result.bytes;
    report.skipped_lines += result.skipped_lines;
    if (!result.source.error.empty()) {
      report.failures.push_back(result.source);
    } else {
      if (!result.source.hidden) {
        read.push_back({.project = result.source.project, .cwd = result.source.cwd});
        rules.add(result.source);
      }
      ++report.sources;
    }
    return request.go_on(
        fmt::format("Dreaming: {} of {} sources, {} MB", report.sources, batch.size(), report.bytes >> 20));
  });
  rules.finish();
  std::set<index::RowId> projects;
  for (const index::Source& source : read) projects.insert(source.project);
  for (const index::RowId project : projects) {
    for (const auto& id : read::weed_out_repeats(store.db(), project)) rules.add(*index::find_source(store.db(), id));
  }
  rules.finish();
  index::note_rules_applied(store, read);
  report.sources += dream_notes(store, writer, request.selection, request.limit - report.sources);
  report.waiting = std::max<std::int64_t>(0, pending - report.sources);
}

}  // namespace

DreamReport dream_by_rules(index::Store& store, const DreamRequest& request) {
  DreamReport report;
  index::purge_excluded(store);
  if (request.selection && index::is_excluded(store, *request.selection)) {
    report.notes.push_back(
        fmt::format("{} is excluded; `cm config include` lets it in again.", request.selection->checkout.string()));
    report.is_excluded = true;
    return report;
  }
  if (request.selection) index::enrol(store.db(), *request.selection);
  report.notes = publish::absorb_all_edits(store, request.selection);
  dream::EntryWriter writer(store);
  dream_sources(store, writer, request, report);
  return report;
}

DreamReport dream(index::Store& store, const DreamRequest& request) {
  DreamReport report = dream_by_rules(store, request);
  if (report.is_excluded) return report;
  const auto project = request.selection ? std::optional(request.selection->project.id) : std::nullopt;
  report.model = reading::dream_with_model(store, {project, request.limit, request.is_unattended}, request.go_on);
  request.go_on("Consolidating");
  std::ranges::move(consolidate::consolidate(store, request.selection), std::back_inserter(report.notes));
  report.publications = publish::publish(store, request.selection);
  if (store.access() != index::Access::rehearse) finish_dream(store);
  embeddings::embed_new_turns(store, project, request.go_on);
  if (request.go_on("Finishing")) gate::embed_new_sections(store);
  return report;
}

void finish_dream(index::Store& store) {
  rules::weigh_subjects(store.db());
  index::update_search_index(store.db());
  collect_garbage_if_due(store);
  write_file(last_dream_file(store.places), "");
}

Time last_dream_time(const Places& places) {
  return stamp_of(last_dream_file(places)).value_or(FileStamp()).modified_ns / 1'000'000;
}

std::int64_t dream_notes(index::Store& store, dream::EntryWriter& writer,
                         const std::optional<index::Location>& selection, std::int64_t limit) {
  const std::int64_t removed = read::drop_removed_notes(store);
  std::set<std::string> just_read;
  for (const auto& pending : read::survey_notes(store, selection)) {
    if (std::ssize(just_read) >= limit) break;
    const index::Source source = read::read_note(store, pending).source;
    if (source.error.empty()) just_read.insert(source.id);
    if (!source.error.empty()) warn(source.error);
  }
  if (!just_read.empty() || removed > 0) dream::write_note_entries(store, writer.vocabulary(), just_read);
  if (store.access() != index::Access::rehearse) index::absorb_noted_use(store.db(), store.places.data);
  dream::refresh_note_usage(store);
  return std::ssize(just_read);
}

namespace {

constexpr const char* last_collection = "last_gc";

// Aims a tenth below the limit, so that the next night does not start over. Search's index is rebuilt in each round,
// since it is part of the size.
std::int64_t shrink_to(index::Database& db, std::int64_t limit) {
  std::int64_t dropped = 0;
  for (;;) {
    index::update_search_index(db);
    index::compact(db);
    const auto size = static_cast<double>(index::bytes_in_use(db));
    if (limit == 0 || size <= static_cast<double>(limit)) return dropped;
    const std::int64_t more =
        index::drop_conversations(db, index::time_of_oldest_share(db, 1 - 0.9 * static_cast<double>(limit) / size));
    if (more == 0) return dropped;
    dropped += more;
  }
}

}  // namespace

Sweep collect_garbage(index::Store& store) {
  constexpr Time cold_after = 90 * one_day;
  index::Database& db = store.db();
  // No stored time lies before 0, which so stands for "keep for ever".
  const auto horizon = [&](const char* key) {
    const std::int64_t days = store.settings.integer(key);
    return days == 0 ? 0 : now() - days * one_day;
  };
  Sweep sweep{.bytes_before = index::bytes_in_use(db)};
  sweep.turns = index::drop_tool_events(db, horizon("retention.tool_days"));
  sweep.turns += index::drop_conversations(db, horizon("retention.conversation_days"));
  sweep.records = index::drop_old_records(db, horizon("retention.log_days"));
  sweep.compressed = index::compress_turns(db, now() - cold_after);
  sweep.turns += shrink_to(db, store.settings.integer("retention.max_megabytes") * 1'000'000);
  sweep.bytes_after = index::bytes_in_use(db);
  index::save_state(db, last_collection, now());
  return sweep;
}

void collect_garbage_if_due(index::Store& store) {
  if (store.access() != index::Access::write) return;
  Time period = store.settings.integer("retention.max_megabytes") > 0 ? one_day : 30 * one_day;
  for (const char* key : {"retention.tool_days", "retention.conversation_days", "retention.log_days"}) {
    const std::int64_t days = store.settings.integer(key);
    if (days > 0) period = std::min(period, std::max(one_day, days * one_day / 10));
  }
  const Time waited = now() - index::load_state(store.db(), last_collection).integer();
  // After a first run or a jump of the clock the wait starts over: a clock years ahead would make everything old.
  if (waited < 0 || waited > period + 365 * one_day) return index::save_state(store.db(), last_collection, now());
  if (waited >= period) collect_garbage(store);
}

}  // namespace cm::night
