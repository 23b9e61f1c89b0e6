#include "stages/dream/dream.h"

#include <algorithm>

#include "base/error.h"
#include "index/embeddings/turn_vectors.h"
#include "index/search_index.h"
#include "index/sources.h"
#include "stages/consolidate/consolidate.h"
#include "stages/dream/rules.h"
#include "stages/dream/rules_queue.h"
#include "stages/gate/topic_meaning.h"
#include "stages/maintain/gc.h"
#include "stages/notes/dream_notes.h"
#include "stages/notes/notes.h"
#include "stages/read/read.h"

namespace cm {
namespace {

// An empty file whose time is the news, so that a night with nothing new changes no byte of the store.
Path last_dream_file(const Places& places) {
  return places.data / "last-dream";
}

void dream_sources(Store& store, EntryWriter& writer, const DreamRequest& request, DreamReport& report) {
  Survey survey = survey_sources(store, request.selection, rules_version);
  if (survey.files_found == 0 && survey.pending.empty()) report.nothing_found = nothing_found_message(survey);
  const auto pending = std::ssize(survey.pending);
  std::erase_if(survey.pending, [](const PendingSource& item) { return item.source.kind == note_kind; });
  const std::span batch =
      std::span(survey.pending).first(static_cast<size_t>(std::min(request.limit, std::ssize(survey.pending))));
  RulesQueue rules(store, writer);
  std::vector<Source> read;
  read_sources(store, batch, [&](const ReadResult& result) {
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
  report.blocked += rules.finish();
  note_rules_applied(store, read);
  report.sources += dream_notes(store, writer, request.selection, request.limit - report.sources).dreamt;
  report.waiting = std::max<std::int64_t>(0, pending - report.sources);
}

}  // namespace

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
  report.blocked += std::ranges::count(report.cascade.admitted, Fate::blocked, &Admitted::fate);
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
