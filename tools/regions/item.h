// One item of a region, and its Markdown and JSON forms. docs/store.md describes the format.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/records.h"

namespace cm::regions {

enum class ItemType { heading, direct_ref, indirect_ref, code_block, text };
constexpr auto names_of(ItemType /*tag*/) {
  return std::to_array<std::string_view>({"heading", "direct-ref", "indirect-ref", "code-block", "text"});
}

struct Item {
  ItemType type = ItemType::text;
  std::string content;  // a heading's text, a reference's path without its "@", the code, or the text
  std::string detail;   // an indirect reference's description, one bullet a line, or the code's language
  int level = 0;        // of a heading

  // Where it was read: lines [first, end), counted from 0. Both are 0 for an item that is in no file yet.
  size_t first = 0;
  size_t end = 0;
  Strings spelling;  // its lines as another region had them, if it comes from one

  bool is_reference() const { return type == ItemType::direct_ref || type == ItemType::indirect_ref; }
  bool says_the_same_as(const Item& other) const;
};

// "TYPE-HEX". Identical items have the same id.
std::string id_of(const Item& item);
// One for each item: its id, followed by "~2", "~3" and so on where the id is repeated.
Strings addresses_of(std::span<const Item> items);

// The items in lines [first, end).
std::vector<Item> parse_items(std::span<const std::string_view> lines, size_t first, size_t end);
std::vector<Item> parse_items(std::string_view text);

// Its lines, without line ends.
Strings to_markdown(const Item& item);
bool is_bullet(std::string_view line);

Json to_json(const Item& item);
// Throws, naming the field, for what could not be written and read back as the same item.
Item item_from_json(const Json& json);

}  // namespace cm::regions
