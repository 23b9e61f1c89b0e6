#include "stages/publish/snapshot.h"

#include "index/projects.h"

namespace cm::publish {
namespace {

Json block_json(const text::Block& block) {
  const auto item_json = [](const text::BlockItem& item) {
    return Json::object({{"heading", item.heading}, {"text", item.text}, {"id", item.id}});
  };
  return Json::object({{"title", block.title}, {"items", Json::array_of(block.items, item_json)}});
}

text::Block block_from(const Json& json) {
  text::Block block{.title = json["title"].text()};
  for (const auto& item : json["items"].items()) {
    block.items.push_back({item["heading"].text(), item["text"].text(), item["id"].text()});
  }
  return block;
}

std::vector<Snapshot> snapshots_from(const std::vector<index::BlockRecord>& records) {
  std::vector<Snapshot> snapshots;
  for (const auto& [file, owner, state] : records) {
    Snapshot snapshot{
        .file = file,
        .checkout = owner,
        .block = block_from(state["block"]),
        .git = {state["head"].text(), state["moves"].integer(), state["last_move"].text(), state["stashes"].text()}};
    if (state["intended"].is_object()) snapshot.intended = block_from(state["intended"]);
    if (state["preamble"].is_text()) snapshot.preamble = state["preamble"].text();
    snapshots.push_back(std::move(snapshot));
  }
  return snapshots;
}

}  // namespace

std::vector<Snapshot> snapshots_of(index::Database& db, const Path& checkout) {
  return snapshots_from(index::blocks_of(db, checkout));
}

Snapshot snapshot_of(index::Database& db, const Path& checkout, const Path& file) {
  for (auto& snapshot : snapshots_from(index::blocks_of(db, checkout, file))) {
    if (snapshot.file == file) return std::move(snapshot);
  }
  return {.file = file, .checkout = checkout, .is_first_sight = true};
}

void save_snapshot(index::Database& db, const Snapshot& snapshot) {
  index::save_block(db, {snapshot.file, snapshot.checkout,
                         Json::object({{"block", block_json(snapshot.block)},
                                       {"intended", snapshot.intended ? block_json(*snapshot.intended) : Json()},
                                       {"preamble", snapshot.preamble ? Json(*snapshot.preamble) : Json()},
                                       {"head", snapshot.git.head},
                                       {"moves", snapshot.git.moves},
                                       {"last_move", snapshot.git.last_move},
                                       {"stashes", snapshot.git.stashes}})});
}

}  // namespace cm::publish
