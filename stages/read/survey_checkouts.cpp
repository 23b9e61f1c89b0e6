#include <algorithm>
#include <set>

#include "base/error.h"
#include "stages/read/agent_files.h"
#include "stages/read/commits.h"
#include "stages/read/worklist.h"

namespace cm::read {
namespace {

void look_at_agent_files(Worklist& list, const index::Location& location) {
  for (const index::Source& found : find_agent_files(list.store.places, location)) {
    PendingSource pending{found, location, SourceState::fresh, found.stamp.size, found.stamp.modified_ns};
    if (const index::Source* stored = list.stored(found.id)) {
      if (stored->hidden || stored->stamp == found.stamp) continue;
      pending.source = *stored;
      pending.state = stored->error.empty() ? SourceState::grown : SourceState::failed;
    }
    list.add(std::move(pending));
  }
}

// The commit that is read last carries the history's stamp, so that git is not started until HEAD moves again.
void look_at_commits(Worklist& list, const index::Location& location, std::int64_t count) {
  const auto stamp = history_stamp(location);
  const auto is_latest = [&](const index::Source& source) {
    return source.stamp == stamp && source.kind == index::commit_kind;
  };
  if (std::any_of(list.all_stored().begin(), list.all_stored().end(), is_latest)) return;

  std::vector<index::Source> found = find_commits(location, count);
  std::erase_if(found, [&](const index::Source& commit) { return list.stored(commit.id) != nullptr; });
  std::stable_sort(found.begin(), found.end(),
                   [](const index::Source& a, const index::Source& b) { return a.started < b.started; });
  if (stamp && !found.empty()) found.back().stamp = *stamp;
  std::int64_t order = 0;
  for (index::Source& commit : found) list.add({std::move(commit), location, SourceState::fresh, 0, ++order});
}

void look_in(Worklist& list, const index::Location& location, bool enrolled) {
  try {
    if (list.privacy.rules_in(location.checkout, location.project.id).folder_is_excluded) return;
    const Settings settings = list.store.settings.for_project(location.checkout);
    if (enrolled) look_at_commits(list, location, settings.integer("sources.commits"));
    if (settings.flag("sources.agent_memory")) look_at_agent_files(list, location);
  } catch (const Error& error) {
    warn(error.what());
  }
}

}  // namespace

void survey_checkouts(Worklist& list) {
  index::Database& db = list.store.db();
  const auto selection = list.selection();
  std::vector<index::Location> all = index::enrolled_locations(db);
  const size_t enrolled = all.size();
  if (selection) {
    all.push_back(*selection);
  } else {
    std::ranges::move(index::working_locations(db), std::back_inserter(all));
  }
  for (const auto& pending : list.survey.pending) all.push_back(pending.location);

  std::set<std::string> seen;
  for (size_t index = 0; index < all.size(); ++index) {
    const index::Location& location = all[index];
    if (selection && !is_same_project(location.project, selection->project)) continue;
    if (location.checkout.is_absolute() && seen.insert(location.checkout).second)
      look_in(list, location, index < enrolled);
  }
}

}  // namespace cm::read
