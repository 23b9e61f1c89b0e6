#include "stages/publish/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "index/projects.h"

namespace cm::publish {
namespace {

constexpr std::string_view pointer_start = "More notes, to open when a task touches their topic: ";
constexpr std::string_view withdrawal_start = "- Disregard this line, which only an old branch still has: ";

std::string heading_of(index::Category category) {
  return "### " + capitalised(std::string(category == index::Category::api ? "API" : name_of(category)));
}

// What has no heading comes first, then the categories, then a person's own headings.
size_t rank_of(const std::string& heading) {
  const size_t categories = names_of(index::Category{}).size();
  for (size_t index = 0; index < categories; ++index) {
    if (heading == heading_of(static_cast<index::Category>(index))) return index + 1;
  }
  return heading.empty() ? 0 : categories + 1;
}

text::BlockItem pointer_to(const std::vector<index::Memory>& memories) {
  std::set<std::string> names;
  for (const auto& memory : memories)
    names.insert(fmt::format("`{}/{}.md`", index::topic_folder, name_of(memory.category)));
  return {"", std::string(pointer_start) + join({names.begin(), names.end()}, ", "), std::string(notice_id)};
}

void insert_sorted(std::vector<text::BlockItem>& items, text::BlockItem item) {
  auto place = std::ranges::find(items, item.heading, &text::BlockItem::heading);
  if (place == items.end()) {
    const size_t rank = rank_of(item.heading);
    place = std::ranges::find_if(items, [&](const text::BlockItem& other) { return rank_of(other.heading) > rank; });
  }
  while (place != items.end() && place->heading == item.heading && place->text < item.text) ++place;
  items.insert(place, std::move(item));
}

text::Block arrange(const std::vector<text::BlockItem>& chosen, const text::Block& current) {
  std::map<std::string, text::BlockItem> waiting;
  for (const auto& item : chosen) waiting[item.id] = item;
  text::Block block{.title = current.title};
  for (const auto& item : current.items) {
    const auto wanted = waiting.find(item.id);
    const bool is_bare_heading = item.text.empty() && rank_of(item.heading) <= names_of(index::Category{}).size();
    if (item.id.empty() && !is_bare_heading) block.items.push_back(item);
    if (wanted == waiting.end() || wanted->second.heading != item.heading || wanted->second.content() != item.content())
      continue;
    block.items.push_back(item);
    waiting.erase(wanted);
  }
  std::vector<text::BlockItem> added;
  added.reserve(waiting.size());
  for (auto& [id, item] : waiting) added.push_back(std::move(item));
  std::ranges::sort(added, std::greater(), &text::BlockItem::text);
  for (auto& item : added) insert_sorted(block.items, std::move(item));
  return block;
}

// Counts a line end as two bytes, which it is in a CRLF file.
Layout fill(const std::vector<index::Memory>& ranked, const text::Block& current, Budget room,
            const std::optional<text::BlockItem>& pointer) {
  std::vector<text::BlockItem> chosen;
  if (pointer) chosen.push_back(*pointer);
  for (const auto& memory : ranked) {
    if (memory.standing.pinned) chosen.push_back(item_of(memory));
  }
  const text::Block fixed = arrange(chosen, current);
  std::set<std::string> headings;
  for (const auto& item : fixed.items) headings.insert(item.heading);
  for (const auto& line : fixed.lines()) {
    room.lines -= 1;
    room.bytes -= std::ssize(line) + 2;
  }
  Layout layout;
  for (const auto& memory : ranked) {
    if (memory.standing.pinned) continue;
    text::BlockItem item = item_of(memory);
    const bool opens_section = !headings.contains(item.heading);
    const std::int64_t lines = opens_section ? 3 : 1;
    const std::int64_t bytes = std::ssize(item.text) + 2 * lines + (opens_section ? std::ssize(item.heading) : 0);
    // A short unreviewed line must not slip in where an accepted one found no room.
    const bool is_outranked =
        !memory.standing.reviewed && !layout.left_out.empty() && layout.left_out.front().standing.reviewed;
    if (is_outranked || lines > room.lines || bytes > room.bytes) {
      layout.left_out.push_back(memory);
      continue;
    }
    room.lines -= lines;
    room.bytes -= bytes;
    headings.insert(item.heading);
    chosen.push_back(std::move(item));
  }
  if (pointer) chosen.front() = pointer_to(layout.left_out);
  layout.block = arrange(chosen, current);
  return layout;
}

}  // namespace

Budget budget_of(const Settings& settings) {
  return {settings.integer("publish.max_lines"), settings.integer("publish.max_bytes")};
}

bool is_notice(const text::BlockItem& item) {
  return item.text.starts_with(pointer_start) || item.text.starts_with(withdrawal_start);
}

index::Memory withdrawal_of(const text::BlockItem& item) {
  index::Memory notice{.id = "withdrawn " + item.id};
  notice.verbatim = std::string(withdrawal_start) + item.value();
  notice.standing.pinned = true;
  return notice;
}

text::BlockItem item_of(const index::Memory& memory) {
  if (memory.standing.pinned && !memory.verbatim.empty()) return {memory.heading, memory.verbatim, memory.id};
  const std::string label = memory.key.empty() ? std::string(name_of(memory.category)) : memory.key;
  return {heading_of(memory.category), fmt::format("- **{}**: {}", label, memory.value), memory.id};
}

Layout lay_out(std::vector<index::Memory> memories, const text::Block& current, const Budget& budget) {
  std::ranges::sort(memories, [](const index::Memory& a, const index::Memory& b) {
    return std::tie(b.standing.reviewed, b.standing.importance, b.standing.stated, a.id) <
           std::tie(a.standing.reviewed, a.standing.importance, a.standing.stated, b.id);
  });
  Layout layout = fill(memories, current, budget, std::nullopt);
  if (layout.left_out.empty() || !budget.points_to_topics) return layout;
  // Room is set aside for the longest pointer there could be. In a tiny budget a memory is worth more than it.
  Layout pointing = fill(memories, current, budget, pointer_to(memories));
  return pointing.left_out.size() < memories.size() ? pointing : layout;
}

}  // namespace cm::publish
