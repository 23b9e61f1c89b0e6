// Splits a region's lines into items. Every line that is not blank belongs to exactly one.
#include <algorithm>
#include <optional>

#include "text/markdown.h"
#include "tools/regions/item.h"

namespace cm::regions {
namespace {

using text::fence_of;
using text::indent_of;
using Lines = std::span<const std::string_view>;

// From four spaces on, a line continues what is above it.
constexpr size_t continuation_indent = 4;

bool is_blank(std::string_view line) {
  return trim(line).empty();
}

// The length of "- ", "* " or "12. " at the start of a trimmed line, or 0.
size_t bullet_length(std::string_view text) {
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::string_view marks = digits == 0 ? "-*+" : ".)";
  const bool marked = text.size() > digits + 1 && marks.find(text[digits]) != std::string_view::npos;
  return marked && text[digits + 1] == ' ' ? digits + 2 : 0;
}

bool is_description_bullet(std::string_view line) {
  return bullet_length(trim(line)) == 2;
}

size_t closing_fence(Lines lines, size_t opening) {
  text::Fences fences;
  for (size_t index = opening; index < lines.size(); ++index) {
    if (fences.take(lines[index]) && !fences.is_open()) return index;
  }
  return lines.size();
}

std::string joined(Lines lines, size_t first, size_t end) {
  std::string text;
  for (size_t index = first; index < end; ++index) text.append(index == first ? "" : "\n").append(lines[index]);
  return text;
}

std::optional<Item> heading_at(Lines lines, size_t at) {
  const std::string_view text = trim(lines[at]);
  const size_t level = text.find_first_not_of('#');
  if (level < 1 || level > 6 || (text[level] != ' ' && text[level] != '\t')) return std::nullopt;
  return Item{ItemType::heading, std::string(trim(text.substr(level))), "", static_cast<int>(level), at, at + 1};
}

std::optional<Item> direct_reference_at(Lines lines, size_t at) {
  const std::string_view text = trim(lines[at]);
  if (text.size() < 2 || text.front() != '@') return std::nullopt;
  if (replace_all(text, "\\ ", "").find_first_of(" \t`") != std::string::npos) return std::nullopt;
  return Item{ItemType::direct_ref, replace_all(text.substr(1), "\\ ", " "), "", 0, at, at + 1};
}

// Without an "@", only what looks like a path counts: "- `make`" is text.
std::string_view quoted_path(std::string_view line) {
  std::string_view text = trim(line);
  if (text.starts_with("- ")) text = trim(text.substr(2));
  if (text.size() < 3 || text.front() != '`' || text.find('`', 1) != text.size() - 1) return {};
  text = text.substr(1, text.size() - 2);
  if (text.front() == '@') return text.substr(1);
  const bool is_path =
      text.find_first_of(" (=:") == std::string_view::npos && (contains(text, "/") || text.ends_with(".md"));
  return is_path ? text : std::string_view();
}

std::optional<Item> indirect_reference_at(Lines lines, size_t at) {
  const std::string_view path = quoted_path(lines[at]);
  if (path.empty()) return std::nullopt;
  const size_t margin = indent_of(lines[at]);
  const bool is_nested = at + 1 < lines.size() && indent_of(lines[at + 1]) > margin;
  Strings bullets;
  size_t end = at + 1;
  for (; end < lines.size() && !is_blank(lines[end]) && fence_of(lines[end]).empty(); ++end) {
    const bool is_indented = indent_of(lines[end]) > margin;
    if (is_description_bullet(lines[end]) && (is_nested ? is_indented : quoted_path(lines[end]).empty())) {
      bullets.emplace_back(trim(trim(lines[end]).substr(2)));
    } else if (is_indented && !bullets.empty()) {
      bullets.back().append(" ").append(trim(lines[end]));
    } else {
      break;
    }
  }
  return Item{ItemType::indirect_ref, std::string(path), join(bullets, "\n"), 0, at, end};
}

std::optional<Item> code_block_at(Lines lines, size_t at) {
  const std::string_view fence = fence_of(lines[at]);
  if (fence.empty()) return std::nullopt;
  const size_t closing = closing_fence(lines, at);
  const std::string language(trim(trim(lines[at]).substr(fence.size())));
  return Item{
      ItemType::code_block, joined(lines, at + 1, closing), language, 0, at, std::min(closing + 1, lines.size())};
}

std::optional<Item> structured_item_at(Lines lines, size_t at) {
  if (indent_of(lines[at]) >= continuation_indent) return std::nullopt;
  for (const auto read : {heading_at, direct_reference_at, indirect_reference_at, code_block_at}) {
    if (auto item = read(lines, at)) return item;
  }
  return std::nullopt;
}

// A paragraph, or one bullet with all that is nested under it.
Item text_at(Lines lines, size_t at) {
  const bool is_list_entry = is_bullet(lines[at]);
  size_t end = at + 1;
  for (size_t next = end; next < lines.size(); ++next) {
    if (is_blank(lines[next])) continue;
    if (is_list_entry && indent_of(lines[next]) >= indent_of(lines[at]) + 2) {
      if (!fence_of(lines[next]).empty()) next = std::min(closing_fence(lines, next), lines.size() - 1);
    } else if (next > end || is_bullet(lines[next]) || structured_item_at(lines, next)) {
      break;
    }
    end = next + 1;
  }
  return Item{ItemType::text, joined(lines, at, end), "", 0, at, end};
}

}  // namespace

bool is_bullet(std::string_view line) {
  return bullet_length(trim(line)) > 0;
}

std::vector<Item> parse_items(Lines lines, size_t first, size_t end) {
  lines = lines.first(end);
  std::vector<Item> items;
  for (size_t at = first; at < end;) {
    if (is_blank(lines[at])) {
      ++at;
      continue;
    }
    auto structured = structured_item_at(lines, at);
    items.push_back(structured ? std::move(*structured) : text_at(lines, at));
    at = items.back().end;
  }
  return items;
}

std::vector<Item> parse_items(std::string_view text) {
  const auto lines = split_lines(without_bom(text));
  std::vector<Item> items = parse_items(lines, 0, lines.size());
  for (auto& item : items) item.first = item.end = 0;
  return items;
}

}  // namespace cm::regions
