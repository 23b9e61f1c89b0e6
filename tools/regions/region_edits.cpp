#include "tools/regions/region_edits.h"

#include <algorithm>

#include "base/error.h"
#include "text/front_matter.h"
#include "text/markdown.h"

namespace cm::regions {
namespace {

bool is_blank(const Document& document, size_t line) {
  return line < document.lines().size() && trim(document.lines()[line]).empty();
}

std::string whole_lines(const Document& document, std::string_view markdown) {
  std::string bytes;
  for (const auto line : split_lines(without_bom(markdown))) bytes.append(line).append(document.line_end());
  return bytes;
}

void check_new_name(const Document& document, std::string_view name) {
  if (name.empty() || one_line(name) != name || contains(name, "--") || contains(name, ">"))
    fail("\"{}\" cannot name a region: use one line of text without \"--\" or \">\"", one_line(name));
  if (document.find(name) != nullptr) fail("there is already a region \"{}\"", name);
}

std::string checked(std::string text, size_t expected_regions) {
  const Document result(text);
  if (!result.problems().empty() || result.regions().size() != expected_regions)
    fail("that would break the markers; look for a marker or an unclosed code fence in the text");
  return text;
}

// Markers below a fence that is never closed would be code.
size_t bottom_of(const Document& document) {
  return text::unclosed_fence(document.text()).value_or(document.lines().size());
}

std::string with_paragraph(const Document& document, size_t at, const std::string& paragraph) {
  const std::string blank(document.lines().empty() ? "" : document.line_end());
  return document.with_lines(at, at, at == 0 ? paragraph + blank : blank + paragraph);
}

size_t first_blank_above(const Document& document, size_t line) {
  while (line > 0 && is_blank(document, line - 1)) --line;
  return line;
}

bool ends_with_rule(const Document& document) {
  const size_t end = first_blank_above(document, bottom_of(document));
  return end > 0 && trim(document.lines()[end - 1]) == "---" && (end == 1 || is_blank(document, end - 2));
}

bool are_alike(const Item& one, const Item& other) {
  return one.type == other.type && (one.type != ItemType::text || is_bullet(one.content) == is_bullet(other.content));
}

// Whether `next` may stand directly under `previous` as the next entry of one list.
bool continues_list(const Item& previous, const Item& next) {
  return are_alike(previous, next) && (next.is_reference() || (next.type == ItemType::text && is_bullet(next.content)));
}

bool would_run_together(const std::string& above, const std::string& below) {
  const std::string both = above + below;
  const auto lines = split_lines(both);
  return std::ranges::count(parse_items(lines, 0, lines.size()), split_lines(above).size(), &Item::first) == 0;
}

// The blank lines above an item: those of the pair of neighbours in the region that is most like its own. Where items
// only change places, blank lines stay in theirs.
std::string_view gap_above(const Document& document, const Region& region, const std::vector<Item>& items, size_t at) {
  const Item& previous = items[at - 1];
  const Item& next = items[at];
  std::string_view gap = continues_list(previous, next) ? "" : document.line_end();
  int best = -1;
  for (size_t index = 1; index < region.items.size(); ++index) {
    const Item& above = region.items[index - 1];
    const Item& below = region.items[index];
    if (above.first == previous.first && below.first == next.first) return document.bytes(above.end, below.first);
    const bool is_in_its_place = index == at && items.size() == region.items.size();
    const int likeness = is_in_its_place ? 3 : below.first == next.first ? 2 : above.first == previous.first ? 1 : 0;
    if (!are_alike(above, previous) || !are_alike(below, next) || likeness <= best) continue;
    best = likeness;
    gap = document.bytes(above.end, below.first);
  }
  return gap;
}

// An indirect reference keeps its dash and its "@", or its lack of them, wherever it still reads the same so.
Strings respelled(const Document& document, const Item& original, const Item& item) {
  Strings plain = to_markdown(item);
  if (original.type != ItemType::indirect_ref || item.type != ItemType::indirect_ref) return plain;
  const std::string_view line = document.lines()[original.first];
  Strings kept = plain;
  for (auto& bullet : kept) bullet.insert(0, text::indent_of(line), ' ');
  kept.front() = replace_all(line, original.content + "`", item.content + "`");
  const std::vector<Item> read = parse_items(join(kept, "\n"));
  return read.size() == 1 && read.front().says_the_same_as(item) ? kept : plain;
}

// An item that keeps its place but says something else is written anew.
std::string bytes_of(const Document& document, const Region& region, const Item& item) {
  const auto original = std::ranges::find(region.items, item.first, &Item::first);
  const bool is_new = original == region.items.end();
  if (!is_new && original->says_the_same_as(item)) return std::string(document.bytes(item.first, item.end));
  const Strings lines = is_new ? to_markdown(item) : respelled(document, *original, item);
  return join(lines, document.line_end()).append(document.line_end());
}

std::string whole_region(const Document& document, const Region& region) {
  std::string bytes(document.bytes(region.first, region.last + 1));
  if (!bytes.ends_with('\n')) bytes += document.line_end();
  return bytes;
}

}  // namespace

std::string add_region(const Document& document, std::string_view name, std::string_view body, const Placement& place) {
  check_new_name(document, name);
  size_t at = place.at_start ? text::parse_front_matter(document.text()).lines : bottom_of(document);
  if (!place.after.empty()) at = document.region(place.after).last + 1;
  const std::string region =
      whole_lines(document, start_marker(name)) + whole_lines(document, body) + whole_lines(document, end_marker(name));
  if (place.before.empty()) return checked(with_paragraph(document, at, region), document.regions().size() + 1);
  at = document.region(place.before).first;
  return checked(document.with_lines(at, at, region + std::string(document.line_end())), document.regions().size() + 1);
}

std::string with_region(const Document& document, std::string_view name) {
  return document.find(name) != nullptr ? std::string(document.text()) : add_region(document, name, "", {});
}

std::string replace_region(const Document& document, std::string_view name, std::string_view body) {
  const Region& region = document.region(name);
  return checked(document.with_lines(region.first + 1, region.last, whole_lines(document, body)),
                 document.regions().size());
}

std::string rename_region(const Document& document, std::string_view name, std::string_view new_name) {
  const Region& region = document.region(name);
  if (name != new_name) check_new_name(document, new_name);
  std::string text(document.text());
  for (const size_t index : {region.last, region.first}) {
    const std::string_view line = document.lines()[index];
    const size_t column = line.find(name, line.find(':') + 1);
    text.replace(static_cast<size_t>(line.data() - document.text().data()) + column, name.size(), new_name);
  }
  return checked(std::move(text), document.regions().size());
}

std::string delete_region(const Document& document, std::string_view name) {
  const Region& region = document.region(name);
  size_t first = region.first;
  size_t end = region.last + 1;
  if (first > 0 && is_blank(document, first - 1)) {
    --first;
  } else if (first == 0 && is_blank(document, end)) {
    ++end;
  }
  return checked(document.with_lines(first, end, ""), document.regions().size() - 1);
}

std::string move_regions_to_bottom(const Document& document) {
  std::string text(document.text());
  if (document.regions().empty()) return text;
  const auto append = [&](const std::string& paragraph) {
    const Document current(text);
    text = with_paragraph(current, bottom_of(current), paragraph);
  };
  for (const auto& region : document.regions()) text = delete_region(Document(text), region.name);
  if (!ends_with_rule(Document(text))) append(whole_lines(document, "---"));
  for (const auto& region : document.regions()) append(whole_region(document, region));
  return checked(std::move(text), document.regions().size());
}

std::string reorder_regions(const Document& document, const Strings& names) {
  std::string text(document.text());
  // From the bottom up, so that the line numbers hold.
  for (size_t left = names.size(); left > 0; --left) {
    const Region& place = document.regions()[left - 1];
    if (place.name == names[left - 1]) continue;
    const std::string bytes = whole_region(document, document.region(names[left - 1]));
    text = Document(text).with_lines(place.first, place.last + 1, bytes);
  }
  return checked(std::move(text), names.size());
}

Item lifted(const Document& document, Item item) {
  for (size_t line = item.first; line < item.end; ++line) item.spelling.emplace_back(document.lines()[line]);
  item.first = item.end = 0;
  return item;
}

std::string set_items(const Document& document, std::string_view name, const std::vector<Item>& items) {
  const Region& region = document.region(name);
  std::string bytes;
  std::string above;
  for (size_t index = 0; index < items.size(); ++index) {
    std::string own = bytes_of(document, region, items[index]);
    if (index > 0) {
      const std::string_view gap = gap_above(document, region, items, index);
      bytes += gap.empty() && would_run_together(above, own) ? document.line_end() : gap;
    }
    bytes += own;
    above = std::move(own);
  }
  const size_t first = region.items.empty() ? region.last : region.items.front().first;
  const size_t end = region.items.empty() ? region.last : region.items.back().end;
  return checked(document.with_lines(first, end, bytes), document.regions().size());
}

std::string tidy_region(const Document& document, std::string_view name) {
  const Region& region = document.region(name);
  std::string bytes;
  size_t done = region.first + 1;
  const auto keep_one_blank_before = [&](size_t line) { bytes += document.bytes(done, std::min(done + 1, line)); };
  for (const auto& item : region.items) {
    keep_one_blank_before(item.first);
    bytes += document.bytes(item.first, item.end);
    done = item.end;
  }
  keep_one_blank_before(region.last);
  return document.with_lines(region.first + 1, region.last, bytes);
}

}  // namespace cm::regions
