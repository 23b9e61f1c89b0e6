#include "stages/publish/block_merge.h"

#include <algorithm>

#include "agents/agent.h"
#include "base/diff.h"
#include "base/error.h"
#include "base/git.h"
#include "base/programs.h"
#include "text/block.h"
#include "text/text_file.h"

namespace cm::publish {
namespace {

Strings attribute_lines() {
  Strings lines = {"/.claude/team-memory.md merge=union"};
  for (const auto& name : agents::lead_agent().writing.main_files) lines.push_back("/" + name + " merge=cm-block");
  return lines;
}

text::Block merge_blocks(const text::Block& base, text::Block ours, const text::Block& theirs) {
  if (ours.title == base.title) ours.title = theirs.title;
  std::erase_if(ours.items, [&](const text::BlockItem& item) { return base.holds(item) && !theirs.holds(item); });
  for (const auto& item : theirs.items) {
    if (base.holds(item) || ours.holds(item)) continue;
    auto place = std::ranges::find(ours.items, item.heading, &text::BlockItem::heading);
    if (place == ours.items.end() && item.heading.empty()) place = ours.items.begin();
    while (place != ours.items.end() && place->heading == item.heading && place->text < item.text) ++place;
    ours.items.insert(place, item);
  }
  return ours;
}

void set_attributes(const Checkout& checkout, bool wanted) {
  const Path file = checkout.common_folder / "info/attributes";
  const std::string before = read_if_exists(file).value_or("");
  text::TextFile text(before);
  for (const auto& line : attribute_lines()) {
    const Strings lines = text.lines(0, text.size());
    const auto at = static_cast<size_t>(std::ranges::find(lines, line) - lines.begin());
    // Ours go first, where the user's own lines override them.
    if (wanted && at == lines.size()) text.replace(0, 0, {line});
    if (!wanted && at < lines.size()) text.replace(at, 1, {});
  }
  if (text.bytes() != before) text.size() == 0 ? void(fs::remove(file)) : write_file(file, text.bytes());
}

}  // namespace

bool merge_instruction_files(const Path& base, const Path& ours, const Path& theirs) {
  const auto base_block = text::try_find_block(read_file(base));
  // A block goes with its last line.
  const auto block_in = [&](const Path& file) {
    const std::string bytes = read_file(file);
    return base_block && !text::mentions_block(bytes) ? text::Block() : text::try_find_block(bytes);
  };
  const auto our_block = block_in(ours);
  const auto their_block = block_in(theirs);
  if (our_block && their_block) {
    std::optional<text::Block> merged = merge_blocks(base_block.value_or(text::Block()), *our_block, *their_block);
    if (merged->items.empty()) merged.reset();
    // With the same block in all three, git sees changes only in the rest.
    for (const Path& file : {ours, theirs}) write_file(file, text::with_block(file, read_file(file), merged));
    if (base_block) write_file(base, text::with_block(base, read_file(base), merged));
  }

  const Merged merged = merge_edits(read_file(base), read_file(ours), read_file(theirs));
  write_file(ours, merged.text);
  return merged.is_clean;
}

void register_merge_drivers(const index::Location& location) {
  const auto checkout = Checkout::at(location.checkout);
  if (!checkout) return;
  const std::string driver =
      fmt::format("if [ -x {0} ]; then {0} %O %A %B; else git merge-file -L ours -L base -L theirs %A %O %B; fi",
                  replace_all(shell_call({}, our_program("cm-merge-block")), "%", "%%"));
  if (checkout->git({"config", "--local", "merge.cm-block.driver"}) != driver + "\n" &&
      !checkout->git({"config", "--local", "merge.cm-block.driver", driver})) {
    return warn(fmt::format("cannot add the merge driver to the git settings of {}", location.checkout.string()));
  }
  set_attributes(*checkout, true);
}

void unregister_merge_drivers(const index::Location& location) {
  const auto checkout = Checkout::at(location.checkout);
  if (checkout && checkout->git({"config", "--local", "--remove-section", "merge.cm-block"})) {
    set_attributes(*checkout, false);
  }
}

}  // namespace cm::publish
