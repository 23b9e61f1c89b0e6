#include "stages/night/night.h"

#include <algorithm>

#include "base/error.h"
#include "base/lists.h"
#include "index/embeddings/turn_vectors.h"
#include "index/purge.h"
#include "index/search_index.h"
#include "index/sources.h"
#include "index/usage.h"
#include "stages/consolidate/consolidate.h"
#include "stages/dream/note_entries.h"
#include "stages/dream/rules/queue.h"
#include "stages/dream/rules/subjects.h"
#include "stages/gate/topic_meaning.h"
#include "stages/night/garbage.h"
#include "stages/read/notes.h"
#include "stages/read/read.h"
#include "stages/read/second_thoughts.h"

namespace cm::night {
namespace {

// An empty file whose time is the news, so that a night with nothing new changes no byte of the store.
Path last_dream_file(const Places& places) {
  return places.data / "last-dream";
}

// Drops removed notes, writes the entries of up to `limit` pending ones, and brings every note's importance up to
// date. Gives how many it dreamt. Costs next to nothing when no folder is enrolled.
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

void dream_sources(index::Store& store, dream::EntryWriter& writer, const DreamRequest& request, DreamReport& report) {
  read::Survey survey = read::survey_sources(store, request.selection, dream::rules_version);
  if (survey.files_found == 0 && survey.pending.empty()) report.nothing_found = read::nothing_found_message(survey);
  const auto pending = std::ssize(survey.pending);
  std::erase_if(survey.pending, [](const read::PendingSource& item) { return item.source.kind == index::note_kind; });
  const std::span batch = first_few(survey.pending, static_cast<size_t>(request.limit));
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
  if (const std::int64_t count = index::purge_excluded(store); count > 0)
    warn(fmt::format("your privacy settings take {} out of the store", count_of(count, "source")));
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
  const auto project = index::project_of(request.selection);
  report.model = reading::dream_with_model(store, {project, request.limit, request.is_unattended}, request.go_on);
  // A conversation may have been made private while the model read it.
  if (report.model.calls > 0 && store.access() != index::Access::rehearse)
    dream_by_rules(store, {.selection = request.selection, .limit = request.limit - report.sources});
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
  return modified_time(last_dream_file(places));
}

}  // namespace cm::night
