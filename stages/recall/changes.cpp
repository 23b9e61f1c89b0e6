#include "stages/recall/changes.h"

#include <algorithm>
#include <set>

#include "base/unicode.h"
#include "index/projects.h"

namespace cm::recall {

std::vector<index::Write> writes_to(index::Store& store, const Path& path, const Path& folder,
                                    std::optional<index::RowId> project) {
  index::Database& db = store.db();
  std::set<std::string> searched;
  for (auto& source : index::indexed_sources(db, project)) searched.insert(std::move(source.id));
  const auto searched_writes = [&](const Path& part) {
    std::vector<index::Write> writes = index::writes_with(db, part.has_filename() ? part : part.parent_path());
    std::erase_if(writes, [&](const index::Write& write) { return !searched.contains(write.source); });
    return writes;
  };

  const Path file = real_path(folder / path);
  const index::Location location =
      index::ProjectFinder(store).locate(is_within(file, folder) ? folder : file.parent_path());
  const bool is_inside = is_within(file, location.checkout) && file != location.checkout;
  const Path part = is_inside ? file.lexically_relative(location.checkout) : file;
  std::vector<Path> places{file};
  for (const auto& checkout : index::roots_of(db, location.project.id)) places.push_back(checkout / part);

  std::vector<index::Write> writes = searched_writes(part);
  std::erase_if(writes, [&](const index::Write& write) {
    return std::ranges::none_of(places, [&](const Path& place) { return is_within(write.file, place); });
  });
  if (!writes.empty() || path.is_absolute() || is_file(file) || is_folder(file)) return writes;
  return searched_writes(path.lexically_normal());
}

const index::Turn* request_behind(const std::vector<index::Turn>& typed, const index::Turn& write) {
  constexpr int fewest_tokens = 6;
  const index::Turn* last = nullptr;
  const index::Turn* last_with_substance = nullptr;
  for (const auto& turn : typed) {
    // A subagent's turns are stored apart from those of its parent.
    if (turn.source == write.source ? turn.id > write.id : turn.time > write.time) break;
    last = &turn;
    if (turn.kind != index::TurnKind::answer && estimate_tokens(turn.text) >= fewest_tokens)
      last_with_substance = &turn;
  }
  return last_with_substance != nullptr ? last_with_substance : last;
}

}  // namespace cm::recall
