#include "stages/publish/page.h"

#include "base/error.h"
#include "index/projects.h"

namespace cm::publish {
namespace {

struct PageState {
  std::optional<std::string> bytes;
  std::optional<text::Block> found;
  Snapshot snapshot;
};

PageState look_at(index::Store& store, const index::Location& location, const Page& page, Publication& report) {
  if (!page.is_global) require_writable_place(store, location, page.file);
  PageState state{.bytes = read_if_exists(page.file),
                  .snapshot = snapshot_of(store.db(), page.is_global ? Path() : location.checkout, page.file)};
  if (state.bytes) state.found = text::find_block(page.file, *state.bytes);
  const Strings notes = absorb_edits(store, location, page.audience, state.snapshot, state.found);
  report.notes.insert(report.notes.end(), notes.begin(), notes.end());
  return state;
}

// Nothing stands for no file.
std::optional<std::string> next_bytes(const Page& page, const PageState& state, const text::Block& block) {
  if (state.found ? state.found->says_same_as(block) : block.items.empty()) return state.bytes;
  if (!block.items.empty()) return text::with_block(page.file, state.bytes.value_or(page.preamble), block);
  std::string rest = text::with_block(page.file, *state.bytes, std::nullopt);
  if (rest == state.snapshot.preamble) return std::nullopt;
  return rest;
}

bool try_to_write(index::Store& store, Snapshot& snapshot, const text::Block& block, const index::FileChange& change) {
  snapshot.intended = block;
  save_snapshot(store.db(), snapshot);
  if (store.access() != index::Access::rehearse && !swap_file(change.file, change.before, change.after)) return false;
  index::Transaction transaction(store.db());
  index::log_file_change(store.db(), change);
  snapshot.block = block;
  snapshot.intended.reset();
  if (snapshot.is_first_sight) snapshot.git = git_mark(change.file);
  save_snapshot(store.db(), snapshot);
  transaction.commit();
  return true;
}

}  // namespace

void read_page(index::Store& store, const index::Location& location, const Page& page, Publication& report) {
  look_at(store, location, page, report);
}

std::vector<index::Memory> write_page(index::Store& store, const index::Location& location, Policy& policy,
                                      const Page& page, const Budget& budget,
                                      const std::function<std::vector<index::Memory>()>& choose, Publication& report) {
  constexpr int most_tries = 5;
  for (int tries = 0; tries < most_tries; ++tries) {
    PageState state = look_at(store, location, page, report);
    std::vector<index::Memory> chosen = choose();
    std::erase_if(chosen, [&](const index::Memory& memory) { return !policy.may_go(memory.scope, page.file); });
    // Also with nothing new to write: the repository may have become a shared one.
    for (const auto& memory : chosen) {
      if (store.access() != index::Access::rehearse) policy.prepare(memory.scope, page.file);
    }
    Layout layout = lay_out(std::move(chosen), state.snapshot.block, budget);
    const index::FileChange change{page.file, state.bytes, next_bytes(page, state, layout.block)};
    if (change.after != change.before) {
      if (!change.before) state.snapshot.preamble = page.preamble;
      if (!try_to_write(store, state.snapshot, layout.block, change)) continue;
      report.changes.push_back(change);
    }
    if (!text::try_find_block(change.after)) index::remove_block(store.db(), page.file);
    return std::move(layout.left_out);
  }
  fail("{} kept changing while cm merged it, so it was left alone; run again", page.file.string());
}

}  // namespace cm::publish
