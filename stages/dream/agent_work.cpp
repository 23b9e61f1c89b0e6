#include "stages/dream/agent_work.h"

#include <algorithm>

#include "index/model_ledger.h"
#include "index/sources.h"
#include "stages/dream/dream.h"
#include "stages/dream/exchanges.h"
#include "stages/dream/rules.h"
#include "stages/notes/dream_notes.h"
#include "stages/read/read.h"

namespace cm {
namespace {

bool has_work_for_an_agent(Store& store, const Location& location) {
  EntryWriter writer(store);
  dream_notes(store, writer, location);
  const Survey survey = survey_sources(store, location, rules_version);
  bool has_work = false;
  read_sources(store, survey.pending, [&](const ReadResult& result) {
    const Source& source = result.source;
    if (source.hidden || !source.error.empty()) return true;
    if (exchanges_of(turns_of(store.db(), source.id), model_progress(store.db(), source.id).read_to).empty()) {
      dream_source(store, writer, source);
    } else {
      has_work = true;
    }
    return true;
  });
  return has_work;
}

}  // namespace

std::optional<Location> prepare_agent_work(Store& store, const std::optional<Location>& selection) {
  purge_excluded(store);
  if (selection && !is_excluded(store, *selection)) enrol(store.db(), *selection);
  // So that the gate knows of the lines that a person has edited or deleted since.
  absorb_all_edits(store, selection);
  for (const auto& location : selection ? std::vector{*selection} : enrolled_locations(store.db())) {
    if (!is_excluded(store, location) && has_work_for_an_agent(store, location)) return location;
  }
  return std::nullopt;
}

}  // namespace cm
