// One night's work, from reading to publishing.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "index/store.h"
#include "stages/dream/entry_writer.h"
#include "stages/dream/reading/model_run.h"
#include "stages/publish/publish.h"

namespace cm::night {

struct DreamRequest {
  std::optional<index::Location> selection;  // nothing for every project
  std::int64_t limit = std::numeric_limits<std::int64_t>::max();
  bool is_unattended = false;  // see reading::ModelWork
  // Gets a line of progress now and then. Once it returns false no more is read, and what is done is published.
  std::function<bool(std::string_view)> go_on = [](std::string_view /*progress*/) { return true; };
};

struct DreamReport {
  bool is_excluded = false;
  std::string nothing_found;  // where we looked, if there was no source at all
  std::int64_t sources = 0;   // dreamt now
  std::int64_t waiting = 0;   // left for another run
  std::int64_t bytes = 0;
  std::int64_t skipped_lines = 0;
  std::vector<index::Source> failures;
  Strings notes;
  reading::ModelReport model;
  std::vector<publish::Publication> publications;
};

// Enrols the selected checkout. Changes are logged under the living Run. Each source is stored whole or not at all,
// so a dream that is killed goes on where it stopped.
DreamReport dream(index::Store& store, const DreamRequest& request);
// Its first step, which calls no model and writes no file.
DreamReport dream_by_rules(index::Store& store, const DreamRequest& request);

// The upkeep that follows any dream, also an agent's.
void finish_dream(index::Store& store);

// When a dream last ran to its end, also one that found nothing new; 0 if none has.
Time last_dream_time(const Places& places);

}  // namespace cm::night
