// Dreaming with a model: what `cm dream` and `cm status` call. The setting model.backend chooses the model.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "stages/dream/entry_writer.h"

namespace cm::reading {

// For --model: BACKEND or BACKEND:NAME, for this process only. Throws if there is no such back end.
void choose_model(index::Store& store, std::string_view choice);

// Of one project or of all, those that are enrolled and not excluded.
std::vector<index::RowId> projects_open_to_models(index::Store& store, std::optional<index::RowId> project);

// What only the rules have read and the chosen model can read now: not what waits because it is down or capped.
std::vector<index::Source> sources_due_for_model(index::Store& store, std::optional<index::RowId> project);

struct CascadeReport {
  std::string model;  // empty if none is chosen
  bool is_estimate = false;
  std::int64_t sources = 0;  // that the model read
  std::int64_t calls = 0;
  std::int64_t tokens = 0;
  std::int64_t refused = 0;    // memories whose quote nobody typed
  std::int64_t withdrawn = 0;  // guesses of the rules that the model did not share
  std::int64_t waiting = 0;    // sources left for a later run
  std::string problem;         // why they are left
  std::vector<gate::Admitted> admitted;
};

// Has the model read what only the rules have read, in one project or in all, if enrolled. Call it after the rules,
// under the living Run and outside any transaction. A model that fails is reported, never thrown. On a rehearsal it
// calls nothing and estimates. `go_on` gets a line of progress before each call; false stops, losing nothing.
CascadeReport dream_with_model(index::Store& store, dream::EntryWriter& writer, std::optional<index::RowId> project,
                               std::int64_t most_sources, const std::function<bool(std::string_view)>& go_on);

// Lines for people; none if there is nothing to say.
Strings describe(const CascadeReport& report);
Json to_json(const CascadeReport& report);

// What has been spent, how many sources wait for the model and why. Works on a store open only for reading.
struct ModelStatus {
  Json json;
  Strings lines;
};
ModelStatus model_status(index::Store& store, std::optional<index::RowId> project);

// How to turn a model on, if none is chosen and `claude` or `codex` is installed. Given once.
std::optional<std::string> take_model_hint(index::Store& store);

}  // namespace cm::reading
