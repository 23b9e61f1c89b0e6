#include "stages/read/visits.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/git.h"
#include "base/hash.h"
#include "index/sources.h"

namespace cm::read {
namespace {

constexpr std::string_view visit_sign = "~in-";

bool is_temporary(const Path& folder, const Path& home) {
  const auto holds = [&](const char* place) { return is_within(folder, real_path(place)); };
  return !is_within(folder, home) && std::ranges::any_of(std::array{"/tmp", "/var/tmp", "/var/folders"}, holds);
}

// The root of the other repository or known project that the folder is in, a nested one too. A scratch folder is none.
std::optional<Path> visited_root(index::Store& store, const Path& start, const Path& folder) {
  if (folder == start || !folder.is_absolute()) return std::nullopt;
  const auto repository_of = [&](const Path& inside) {
    const auto checkout = Checkout::containing(inside);
    return checkout && checkout->root != store.places.home ? std::optional(checkout->root) : std::nullopt;
  };
  const Path real = real_path(folder);
  const bool is_gone = is_folder(start) && !is_folder(real);
  for (Path root = real; is_gone && !is_folder(root); root = root.parent_path()) {
    if (index::project_at(store.db(), root) != 0) return root;
  }
  if (auto root = repository_of(real)) return root == repository_of(start) ? std::nullopt : root;
  if (is_within(real, real_path(start))) return std::nullopt;
  for (Path root = real; root != root.parent_path() && root != store.places.home; root = root.parent_path()) {
    if (index::is_enrolled(store.db(), index::project_at(store.db(), root))) return root;
  }
  // It may have been a repository.
  return is_gone && !is_temporary(real, store.places.home) ? std::optional(real) : std::nullopt;
}

bool adds_worktree(const agents::Batch& batch, const Path& root) {
  return std::ranges::any_of(batch.turns, [&](const index::Turn& turn) {
    return turn.kind == index::TurnKind::command && contains(turn.text, "worktree add") &&
           contains(turn.text + " ", fmt::format("/{} ", root.filename().string()));
  });
}

bool is_kept_out(index::Privacy& privacy, const index::Source& visit) {
  try {
    return privacy.excludes(visit);
  } catch (const Error& error) {
    warn(error.what());
    return true;
  }
}

}  // namespace

bool is_visit(const index::Source& source) {
  return contains(source.id, visit_sign);
}

void store_visits(index::Store& store, index::Privacy& privacy, agents::Batch& batch,
                  std::map<std::string, index::Source>& visits) {
  index::Database& db = store.db();
  const index::Source& source = batch.source;
  // A subagent works for its parent's project, wherever it goes.
  if (!source.parent.empty()) return;
  index::ProjectFinder finder(store);
  for (auto stay = batch.folders.begin(); stay != batch.folders.end(); ++stay) {
    const auto root = visited_root(store, source.cwd, stay->second);
    if (!root || (!is_folder(*root) && adds_worktree(batch, *root))) continue;
    const auto next = std::next(stay);
    const auto is_there = [&](const index::Turn& turn) {
      return turn.line >= stay->first && (next == batch.folders.end() || turn.line < next->first);
    };
    const std::string id = fmt::format("{}{}{}", source.id, visit_sign, hash_hex(root->native(), 8));
    index::Source visit =
        index::find_source(db, id).value_or(index::Source{.id = id, .kind = source.kind, .cwd = *root});
    visit.file = source.file;
    if (!visit.hidden && !is_kept_out(privacy, visit)) {
      if (visit.project == 0) visit.project = finder.locate(*root, {}, source.branch).project.id;
      if (visit.project == source.project) continue;
      for (index::Turn& turn : batch.turns) {
        if (!is_there(turn)) continue;
        turn.source = id;
        index::add_turn(db, turn);
        if (visit.started == 0) visit.started = turn.time;
        visit.ended = std::max(visit.ended, turn.time);
      }
      index::save_source(db, visit);
      for (const auto& member : {id, source.id}) index::tie_source(db, member, source.id);
      visits[id] = visit;
    }
    std::erase_if(batch.turns, is_there);
  }
}

}  // namespace cm::read
