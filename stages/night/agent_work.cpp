#include "stages/night/agent_work.h"

#include <algorithm>

#include "base/error.h"
#include "index/model_ledger.h"
#include "index/sources.h"
#include "stages/dream/note_entries.h"
#include "stages/dream/reading/exchanges.h"
#include "stages/dream/rules/queue.h"
#include "stages/dream/rules/rules.h"
#include "stages/night/night.h"
#include "stages/read/notes.h"
#include "stages/read/read.h"

namespace cm::night {
namespace {

// Dreams by the rules what an agent would find nothing in, or may not see. Gives a checkout with other work.
std::optional<index::Location> leave_work_for_an_agent(index::Store& store,
                                                       const std::optional<index::Location>& selection) {
  index::Database& db = store.db();
  dream::EntryWriter writer(store);
  dream_notes(store, writer, selection);
  read::Survey survey = read::survey_sources(store, selection, dream::rules_version);
  std::erase_if(survey.pending, [](const read::PendingSource& item) { return item.source.kind == index::note_kind; });
  const std::vector<index::RowId> open = reading::projects_open_to_models(store, std::nullopt);
  std::optional<index::Location> work;
  rules::RulesQueue rules(store, writer);
  read::read_sources(store, survey.pending, [&](const read::ReadResult& result) {
    const index::Source& source = result.source;
    if (!source.error.empty()) warn(source.error);
    if (source.hidden || !source.error.empty()) return true;
    if (std::ranges::count(open, source.project) == 0 ||
        reading::exchanges_of(index::turns_of(db, source.id), index::model_progress(db, source.id).read_to).empty()) {
      rules.add(source);
    } else if (!work) {
      work = selection ? *selection : index::working_location(db, source.project);
    }
    return true;
  });
  rules.finish();
  if (work) return work;
  // They count as pending, so the agent is given them too.
  const auto due =
      reading::sources_due_for_model(store, selection ? std::optional(selection->project.id) : std::nullopt);
  if (due.empty()) return std::nullopt;
  return selection ? *selection : index::working_location(db, due.front().project);
}

// How far the source was read when the agent looked at it; nothing if it had not been.
std::optional<index::RowId> last_stored_turn(index::Database& db, std::string_view name) {
  try {
    const std::vector<index::Turn> turns = index::turns_of(db, index::resolve_source(db, name).id);
    return turns.empty() ? std::nullopt : std::optional(turns.back().id);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<index::Location> prepare_agent_work(index::Store& store,
                                                  const std::optional<index::Location>& selection) {
  index::purge_excluded(store);
  if (selection && index::is_excluded(store, *selection)) return std::nullopt;
  if (selection) index::enrol(store.db(), *selection);
  // So that the gate knows of the lines that a person has edited or deleted since.
  publish::absorb_all_edits(store, selection);
  return leave_work_for_an_agent(store, selection);
}

reading::Written take_agents_entry(index::Store& store, reading::EntryInput input) {
  const std::optional<index::RowId> looked_at = last_stored_turn(store.db(), input.entry.source);
  index::Source source = read::fresh_source(store, input.entry.source);
  return reading::write_agents_entry(store, std::move(source), looked_at, std::move(input));
}

}  // namespace cm::night
