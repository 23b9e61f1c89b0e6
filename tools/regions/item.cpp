#include "tools/regions/item.h"

#include <map>

#include "base/error.h"
#include "base/unicode.h"

namespace cm::regions {
namespace {

constexpr int deepest_heading = 6;

std::uint32_t fnv1a_of_utf16(std::string_view text) {
  std::uint32_t hash = 0x811C9DC5;
  const auto mix = [&](std::uint32_t unit) { hash = (hash ^ unit) * 0x01000193U; };
  while (!text.empty()) {
    const std::uint32_t code_point = take_code_point(text);
    if (code_point < 0x10000) {
      mix(code_point);
    } else {
      mix(0xD800 + ((code_point - 0x10000) >> 10U));
      mix(0xDC00 + (code_point & 0x3FFU));
    }
  }
  return hash;
}

std::string identifying_content(const Item& item) {
  if (item.type == ItemType::direct_ref) return "@" + item.content;
  if (item.type == ItemType::indirect_ref) return "@" + item.content + ":" + item.detail;
  return item.type == ItemType::code_block ? item.detail + ":" + item.content : item.content;
}

Strings code_block_lines(const Item& item) {
  std::string fence(3, contains(item.detail, "`") ? '~' : '`');
  while (contains(item.content, fence)) fence += fence.front();
  Strings lines{fence + item.detail};
  if (!item.content.empty()) {
    for (const auto line : split(item.content, '\n')) lines.emplace_back(line);
  }
  lines.push_back(fence);
  return lines;
}

std::string text_field(const Json& json, std::string_view name) {
  const Json value = json[name];
  if (!value.is_null() && !value.is_text()) fail("an item's \"{}\" must be text, not {}", name, value.dump());
  return replace_all(value.text(), "\r\n", "\n");
}

std::string single_line(const std::string& text, std::string_view what) {
  if (contains(trim(text), "\n")) fail("{} must be one line, not \"{}\"", what, one_line(text));
  return std::string(trim(text));
}

std::string path_field(const Json& json) {
  std::string path = single_line(text_field(json, json["path"].is_null() ? "content" : "path"), "a path");
  if (path.starts_with('@')) path.erase(0, 1);
  if (contains(path, "`")) fail("the path \"{}\" holds a backtick, which a reference cannot carry", path);
  return path;
}

std::string description_field(const Json& json) {
  const std::string description = text_field(json, "description");
  Strings bullets;
  for (const auto line : split_lines(description)) {
    if (!trim(line).empty()) bullets.emplace_back(trim(line));
  }
  return join(bullets, "\n");
}

}  // namespace

bool Item::says_the_same_as(const Item& other) const {
  return type == other.type && content == other.content && detail == other.detail && level == other.level;
}

std::string id_of(const Item& item) {
  const std::string_view type = name_of(item.type);
  return fmt::format("{}-{:08x}", type, fnv1a_of_utf16(fmt::format("{}:{}", type, identifying_content(item))));
}

Strings addresses_of(std::span<const Item> items) {
  std::map<std::string, int> seen;
  Strings addresses;
  for (const auto& item : items) {
    const std::string id = id_of(item);
    const int count = ++seen[id];
    addresses.push_back(count == 1 ? id : fmt::format("{}~{}", id, count));
  }
  return addresses;
}

Strings to_markdown(const Item& item) {
  if (!item.spelling.empty()) return item.spelling;
  if (item.type == ItemType::heading) return {std::string(static_cast<size_t>(item.level), '#') + " " + item.content};
  if (item.type == ItemType::direct_ref) return {"@" + replace_all(item.content, " ", "\\ ")};
  if (item.type == ItemType::code_block) return code_block_lines(item);
  Strings lines;
  if (item.type == ItemType::indirect_ref) {
    lines.push_back("- `@" + item.content + "`");
    for (const auto bullet : split_lines(item.detail)) lines.push_back(fmt::format("  - {}", bullet));
  } else {
    for (const auto line : split_lines(item.content)) lines.emplace_back(line);
  }
  return lines;
}

Json to_json(const Item& item) {
  Json json = Json::object({{"id", id_of(item)}, {"type", name_of(item.type)}});
  if (item.type == ItemType::heading) json.set("level", item.level);
  if (item.type == ItemType::code_block) json.set("language", item.detail);
  json.set(item.is_reference() ? "path" : "content", item.content);
  if (item.type == ItemType::indirect_ref) json.set("description", item.detail);
  return json;
}

Item item_from_json(const Json& json) {
  const auto type = from_name<ItemType>(json["type"].text());
  if (!type)
    fail("an item's \"type\" must be one of {}, not {}", join(all_names<ItemType>(), ", "), json["type"].dump());
  Item item{.type = *type};
  if (item.is_reference()) {
    item.content = path_field(json);
    if (item.type == ItemType::indirect_ref) item.detail = description_field(json);
  } else if (item.type == ItemType::heading) {
    item.content = single_line(text_field(json, "content"), "a heading");
    const std::int64_t level = json["level"].is_null() ? 2 : json["level"].integer();
    if (level < 1 || level > deepest_heading) fail("a heading's level must be 1 to 6, not {}", json["level"].dump());
    item.level = static_cast<int>(level);
  } else if (item.type == ItemType::code_block) {
    item.content = text_field(json, json["code"].is_null() ? "content" : "code");
    item.detail = single_line(text_field(json, "language"), "a language");
  } else {
    item.content = text_field(json, "content");
    item.content.erase(0, item.content.find_first_not_of('\n'));
    item.content.erase(item.content.find_last_not_of('\n') + 1);
  }
  if (trim(item.content).empty() && item.type != ItemType::code_block)
    fail("an item of type {} needs {}", name_of(item.type), item.is_reference() ? "a path" : "content");
  return item;
}

}  // namespace cm::regions
