#include "tools/hook/delivery.h"

#include <map>
#include <set>

#include "base/strings.h"
#include "text/block.h"

namespace cm::hook {

Delivery::Delivery(index::Database& db, index::RowId project, const agents::Agent& agent, const agents::Launch& launch)
    : db_(db),
      project_(project),
      agent_(agent.name),
      checkouts_{launch.checkout},
      files_(agents::files_loaded_by(agent, launch)),
      by_hand_(db, launch.checkout) {
  if (Path enclosing = launch.enclosing_checkout(); !enclosing.empty()) checkouts_.push_back(std::move(enclosing));
  for (const auto& file : files_) letters_ += letters_of(file.loaded_text()) + "\n";
}

bool Delivery::has(const index::MemoryLine& memory) const {
  return contains(letters_, letters_of(memory.value)) || contains(by_hand_.agents_with(memory.value), agent_);
}

std::vector<index::MemoryLine> Delivery::missing(Time sessions_since) const {
  std::set<Path> files;
  for (const Path& checkout : checkouts_) {
    for (const Path& file : index::block_files(db_, project_, checkout)) files.insert(file);
  }
  std::string unloaded;
  for (const Path& file : files) {
    if (file.parent_path().native().ends_with(index::topic_folder)) continue;
    const std::string text = is_file(file) ? read_if_exists(file).value_or("") : "";
    if (agents::is_bound_to_paths(text)) continue;
    const auto lines = split_lines(without_bom(text));
    const auto in_block = text::block_lines(text);
    std::string letters;  // as one, since a line may be wrapped
    for (size_t at = 0; at < lines.size(); ++at) letters += in_block[at] ? letters_of(lines[at]) : "";
    if (!contains(letters_, letters)) unloaded += letters + "\n";
  }
  if (unloaded.empty() && by_hand_.empty()) return {};
  std::vector<index::MemoryLine> memories = index::active_memory_lines(db_, project_, sessions_since);
  std::erase_if(memories, [&](const index::MemoryLine& memory) {
    const bool is_due = contains(unloaded, letters_of(memory.value)) || !by_hand_.agents_with(memory.value).empty();
    return !is_due || has(memory);
  });
  return memories;
}

std::vector<Path> Delivery::repeating_files() const {
  std::map<std::string, Path> first_in;
  std::set<Path> repeating;
  for (const auto& file : files_) {
    const auto block = file.on_demand ? std::nullopt : text::try_find_block(file.content);
    for (const auto& item : block ? block->items : std::vector<text::BlockItem>()) {
      if (item.text.empty()) continue;
      const Path& first = first_in.try_emplace(item.content(), file.file).first->second;
      if (file.is_repeated || first != file.file) repeating.insert({first, file.file});
    }
  }
  return {repeating.begin(), repeating.end()};
}

}  // namespace cm::hook
