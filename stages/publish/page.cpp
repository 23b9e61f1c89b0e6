#include "stages/publish/page.h"

#include "base/error.h"
#include "index/blocks.h"
#include "stages/publish/target.h"

namespace cm {
namespace {

struct PageState {
  std::optional<std::string> bytes;
  std::optional<Block> found;
  Snapshot snapshot;
};

PageState look_at(Store& store, const Location& location, const Page& page, Publication& report) {
  if (!page.is_global) require_writable_place(store, location, page.file);
  PageState state{.bytes = read_if_exists(page.file),
                  .snapshot = snapshot_of(store.db(), page.is_global ? Path() : location.checkout, page.file)};
  if (state.bytes) state.found = find_block(page.file, *state.bytes);
  const Strings notes = absorb_edits(store, location, page.audience, state.snapshot, state.found);
  report.notes.insert(report.notes.end(), notes.begin(), notes.end());
  return state;
}

// Nothing stands for no file.
std::optional<std::string> next_bytes(const Page& page, const PageState& state, const Block& block) {
  if (state.found ? state.found->says_same_as(block) : block.items.empty()) return state.bytes;
  if (!block.items.empty()) return with_block(page.file, state.bytes.value_or(page.preamble), block);
  std::string rest = with_block(page.file, *state.bytes, std::nullopt);
  if (rest == state.snapshot.preamble) return std::nullopt;
  return rest;
}

bool try_to_write(Store& store, Snapshot& snapshot, const Block& block, const FileChange& change) {
  snapshot.intended = block;
  save_snapshot(store.db(), snapshot);
  if (store.access() != Access::rehearse && !swap_file(change.file, change.before, change.after)) return false;
  Transaction transaction(store.db());
  log_file_change(store.db(), change);
  snapshot.block = block;
  snapshot.intended.reset();
  if (snapshot.is_first_sight) snapshot.git = git_mark(change.file);
  save_snapshot(store.db(), snapshot);
  transaction.commit();
  return true;
}

}  // namespace

void read_page(Store& store, const Location& location, const Page& page, Publication& report) {
  look_at(store, location, page, report);
}

std::vector<Memory> write_page(Store& store, const Location& location, const Page& page, const Budget& budget,
                               const std::function<std::vector<Memory>()>& choose, Publication& report) {
  constexpr int most_tries = 5;
  for (int tries = 0; tries < most_tries; ++tries) {
    PageState state = look_at(store, location, page, report);
    Layout layout = lay_out(choose(), state.snapshot.block, budget);
    const FileChange change{page.file, state.bytes, next_bytes(page, state, layout.block)};
    if (change.after != change.before) {
      if (!change.before) state.snapshot.preamble = page.preamble;
      if (page.is_private && change.after && store.access() != Access::rehearse) keep_out_of_git(location, page.file);
      if (!try_to_write(store, state.snapshot, layout.block, change)) continue;
      report.changes.push_back(change);
    }
    if (!try_find_block(change.after)) remove_block(store.db(), page.file);
    return std::move(layout.left_out);
  }
  fail("{} kept changing while cm merged it, so it was left alone; run again", page.file.string());
}

}  // namespace cm
