#include "stages/dream/agent_work.h"

#include <algorithm>

#include "base/error.h"
#include "index/model_ledger.h"
#include "index/sources.h"
#include "stages/dream/dream.h"
#include "stages/dream/exchanges.h"
#include "stages/dream/rules.h"
#include "stages/dream/rules_queue.h"
#include "stages/notes/dream_notes.h"
#include "stages/notes/notes.h"
#include "stages/read/read.h"

namespace cm {
namespace {

// Dreams by the rules what an agent would find nothing in, or may not see. Gives a checkout with other work.
std::optional<Location> leave_work_for_an_agent(Store& store, const std::optional<Location>& selection) {
  Database& db = store.db();
  EntryWriter writer(store);
  dream_notes(store, writer, selection);
  Survey survey = survey_sources(store, selection, rules_version);
  std::erase_if(survey.pending, [](const PendingSource& item) { return item.source.kind == note_kind; });
  const std::vector<RowId> open = projects_open_to_models(store, std::nullopt);
  std::optional<Location> work;
  RulesQueue rules(store, writer);
  read_sources(store, survey.pending, [&](const ReadResult& result) {
    const Source& source = result.source;
    if (!source.error.empty()) warn(source.error);
    if (source.hidden || !source.error.empty()) return true;
    if (std::ranges::count(open, source.project) == 0 ||
        exchanges_of(turns_of(db, source.id), model_progress(db, source.id).read_to).empty()) {
      rules.add(source);
    } else if (!work) {
      work = selection ? *selection : working_location(db, *find_project(db, source.project));
    }
    return true;
  });
  rules.finish();
  if (work) return work;
  // They count as pending, so the agent is given them too.
  const auto due = sources_due_for_model(store, selection ? std::optional(selection->project.id) : std::nullopt);
  if (due.empty()) return std::nullopt;
  return selection ? *selection : working_location(db, *find_project(db, due.front().project));
}

}  // namespace

std::optional<Location> prepare_agent_work(Store& store, const std::optional<Location>& selection) {
  purge_excluded(store);
  if (selection && is_excluded(store, *selection)) return std::nullopt;
  if (selection) enrol(store.db(), *selection);
  // So that the gate knows of the lines that a person has edited or deleted since.
  absorb_all_edits(store, selection);
  return leave_work_for_an_agent(store, selection);
}

}  // namespace cm
