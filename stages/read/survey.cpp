#include <algorithm>
#include <tuple>

#include "index/sources.h"
#include "stages/notes/notes.h"
#include "stages/read/worklist.h"

namespace cm {

Survey survey_sources(Store& store, const std::optional<Location>& selection, int extractor_version) {
  Worklist list(store, selection);
  survey_transcripts(list);
  survey_checkouts(list);
  for (const auto& id : undreamt_sources(store.db(), extractor_version)) {
    const Source* source = list.stored(id);
    if (source != nullptr && source->kind != note_kind) list.add({.source = *source, .state = SourceState::undreamt});
  }
  list.place_in_projects();
  for (auto& note : survey_notes(store, list.selection())) list.add(std::move(note));

  // A fork starts when its original did, and was written later.
  const auto order = [](const PendingSource& pending) {
    return std::tuple(pending.state == SourceState::failed, pending.source.started, pending.modified_ns,
                      std::string_view(pending.source.id));
  };
  std::sort(list.survey.pending.begin(), list.survey.pending.end(),
            [&](const PendingSource& a, const PendingSource& b) { return order(a) < order(b); });
  return std::move(list.survey);
}

std::string nothing_found_message(const Survey& survey) {
  return "found no transcripts; looked in " + join({survey.looked_in.begin(), survey.looked_in.end()}, ", ");
}

}  // namespace cm
