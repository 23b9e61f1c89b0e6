// Dreaming with a model: what `cm dream` and `cm status` call. The setting model.backend chooses the model.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "index/store.h"

namespace cm::reading {

// For --model: BACKEND or BACKEND:NAME, for this process only. Throws if there is no such back end.
void choose_model(index::Store& store, std::string_view choice);

// Of one project or of all, those that are enrolled and not excluded.
std::vector<index::RowId> projects_open_to_models(index::Store& store, std::optional<index::RowId> project);

// While the dispatcher keeps starting an agent on a project, its unread sources count as due.
void note_agent_at_work(index::Database& db, index::RowId project);
// What only the rules have read and a model can read now: not what waits because it is down or capped.
std::vector<index::Source> sources_due_for_model(index::Store& store, std::optional<index::RowId> project);

struct ModelWork {
  std::optional<index::RowId> project;  // nothing for all that are enrolled
  std::int64_t most_sources = 0;
  bool is_unattended = false;  // no person asked for it, so a project is asked about once a day at most
};

struct ModelReport {
  std::string model;  // empty if none is chosen
  bool is_estimate = false;
  std::int64_t sources = 0;  // that the model read
  std::int64_t calls = 0;
  std::int64_t tokens = 0;
  std::int64_t refused = 0;  // facts whose quotes nobody typed
  std::int64_t waiting = 0;  // sources left for a later run
  std::string problem;       // why they are left
};

// Has the model read what only the rules have read. Call it after the rules, under the living Run and outside any
// transaction. A model that fails is reported, never thrown. On a rehearsal it calls nothing and estimates. `go_on`
// gets a line of progress before each call; false stops, losing nothing.
ModelReport dream_with_model(index::Store& store, const ModelWork& work,
                             const std::function<bool(std::string_view)>& go_on);

// Lines for people; none if there is nothing to say.
Strings describe(const ModelReport& report);
Json to_json(const ModelReport& report);

// What has been spent, how many sources wait for the model and why. Works on a store open only for reading.
struct ModelStatus {
  Json json;
  Strings lines;
};
ModelStatus model_status(index::Store& store, std::optional<index::RowId> project);

}  // namespace cm::reading
