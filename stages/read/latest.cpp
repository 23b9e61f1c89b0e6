#include "stages/read/latest.h"

#include <algorithm>
#include <map>

#include "index/sources.h"
#include "stages/read/read.h"

namespace cm {

std::vector<Source> latest_conversations(Store& store, const Location& location, size_t most) {
  std::map<std::string, Source> known;
  for (const auto& source : list_sources(store.db(), location.project.id)) known[source.id] = source;
  for (const auto& pending : survey_sources(store, location, 0).pending) known[pending.source.id] = pending.source;
  std::vector<Source> latest;
  for (auto& [id, source] : known) {
    if (!source.parent.empty() || !contains({"claude", "codex", "gemini"}, source.kind)) continue;
    const auto stamp = stamp_of(source.file);
    if (!stamp) continue;
    source.stamp = *stamp;
    latest.push_back(std::move(source));
  }
  std::ranges::stable_sort(latest, std::greater(), [](const Source& source) { return source.stamp.modified_ns; });
  latest.resize(std::min(latest.size(), most));
  return latest;
}

}  // namespace cm
