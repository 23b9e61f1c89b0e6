#include <algorithm>

#include "base/error.h"
#include "base/git.h"
#include "index/memories.h"
#include "index/scrub.h"
#include "stages/publish/block_merge.h"
#include "stages/publish/snapshot.h"
#include "stages/publish/team_file.h"
#include "stages/publish/team_lines.h"

namespace cm::publish {
namespace {

// A personal memory that overrules a team line does so for its owner alone.
void retire_if_withdrawn(index::Database& db, const std::string& wording, const index::Memory& memory,
                         TeamLines& lines) {
  if (memory.scope == index::Scope::project) return lines.retire(wording);
  const index::Reason reason = memory.standing.reason;
  const bool gave_way = reason == index::Reason::replaced || reason == index::Reason::repeats;
  const auto successor = gave_way ? index::find_memory(db, memory.standing.other) : std::nullopt;
  const bool replaced = successor && successor->scope == index::Scope::team;
  const bool reworded = memory.is_active() && wording_id(memory.value) != wording;
  const bool forgotten = memory.status() == index::Status::forgotten;
  if (!forgotten && !replaced && !reworded) return;
  const auto retired = lines.live.find(wording);
  const auto newer = replaced ? lines.live.find(wording_id(successor->value)) : lines.live.end();
  // It won by being said again since it was written, which the other clones cannot know unless its date says so.
  if (newer != lines.live.end() && retired != lines.live.end() && reason == index::Reason::replaced &&
      newer->second.time < retired->second.time) {
    newer->second.time = std::max(successor->standing.stated, retired->second.time + 1);
  }
  lines.retire(wording);
}

void bring_up_to_date(index::Database& db, const std::vector<index::Memory>& memories, TeamLines& lines,
                      KnownLines& known) {
  for (const auto& [wording, line] : known) {
    if (const auto memory = index::find_memory(db, line.memory)) retire_if_withdrawn(db, wording, *memory, lines);
  }
  for (const auto& memory : memories) {
    const std::string wording = wording_id(memory.value);
    // A colleague's line reaches this branch through git, not through us.
    if (!memory.is_active() || lines.live.contains(wording) || !has_own_evidence(db, memory)) continue;
    lines.add({memory.category, memory.key, memory.value, memory.standing.stated});
    known[wording].memory = memory.id;
  }
  std::erase_if(known, [&](const auto& line) { return !lines.live.contains(line.first); });
  for (auto& [wording, line] : known) line.time = lines.live.at(wording).time;
}

// Whether `after` only drops what the default branch has dropped. Git will bring that, and to write it would block git.
bool only_catches_up(const TeamLines& before, const TeamLines& after, const TeamLines& ahead) {
  return std::ranges::all_of(after.live, [&](const auto& line) { return before.live.contains(line.first); }) &&
         std::ranges::all_of(before.live, [&](const auto& line) {
           return after.live.contains(line.first) || !ahead.live.contains(line.first);
         });
}

std::string in_style_of(std::string_view file, std::string_view text) {
  return std::string(file.starts_with(utf8_bom) ? utf8_bom : "") +
         replace_all(text, "\n", contains(file, "\r\n") ? "\r\n" : "\n");
}

void warn_if_ignored(const index::Location& location, const Path& file) {
  const auto checkout = Checkout::containing(location.checkout);
  if (checkout && checkout->ignores(file)) {
    warn(fmt::format("git ignores {}; share it with `git add -f`", file.string()));
  }
}

}  // namespace

std::vector<index::FileChange> write_team_file(index::Store& store, const index::Location& location, Policy& policy) {
  std::vector<index::Memory> memories = index::list_memories(store.db(), location.project.id);
  std::erase_if(memories, [](const index::Memory& memory) { return memory.scope != index::Scope::team; });
  const Path file = team_file_of(location);
  std::erase_if(memories, [&](const index::Memory& memory) { return policy.would_block_git(memory, file); });
  if (memories.empty() && !is_file(file)) return {};
  require_writable_place(store, location, file);
  const auto before = read_if_exists(file);
  TeamLines lines = TeamLines::parse(before.value_or(""));
  KnownLines known = load_known_lines(store.db(), location);
  bool purges = false;
  for (const auto& [wording, line] : std::map(lines.live)) {
    if (!was_purged(store.db(), location, line)) continue;
    purges = true;
    lines.retire(wording);
    index::keep_next_change_unlogged(store.db(), file);
  }
  bring_up_to_date(store.db(), memories, lines, known);
  if (!before && lines.live.empty()) return {};

  std::vector<index::FileChange> changes;
  const std::string after = in_style_of(before.value_or(""), lines.text());
  const auto ahead = before && before != after && !purges ? policy.version_ahead_of(file) : std::nullopt;
  if (ahead && only_catches_up(TeamLines::parse(before.value_or("")), lines, TeamLines::parse(*ahead))) return {};
  if (before != after) changes.push_back({file, before, after});
  // For clones that do not run cm. An existing file is not ours to change.
  const Path attributes = file.parent_path() / ".gitattributes";
  if (!before && !is_taken(attributes)) {
    changes.push_back({attributes, std::nullopt, fmt::format("/{} merge=union\n", file.filename().string())});
    warn_if_ignored(location, file);
  }
  const bool writes = store.access() != index::Access::rehearse;
  for (const auto& change : changes) {
    if (writes && !swap_file(change.file, change.before, change.after)) {
      fail("{} changed while cm merged it, so it was left alone; run again", change.file.string());
    }
    index::log_file_change(store.db(), change);
  }
  save_known_lines(store.db(), location, known);
  if (writes) register_merge_drivers(location);
  return changes;
}

void keep_shared_lines(index::Store& store, const index::Location& location, const Path& file,
                       std::vector<index::Memory>& chosen) {
  const KnownLines known = load_known_lines(store.db(), location);
  for (const auto& item : snapshot_of(store.db(), location.checkout, file).block.items) {
    if (item.id.empty() || !known.contains(wording_id(item.value()))) continue;
    std::erase_if(chosen, [&](const index::Memory& memory) { return memory.id == item.id; });
    chosen.push_back({.id = item.id,
                      .scope = index::Scope::team,
                      .heading = item.heading,
                      .verbatim = item.text,
                      .standing = {.pinned = true}});
  }
}

}  // namespace cm::publish
