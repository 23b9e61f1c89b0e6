#include "base/toml.h"

#include <toml++/toml.h>

#include <algorithm>
#include <optional>
#include <tuple>

#include "base/error.h"
#include "base/strings.h"
#include "base/unicode.h"

namespace cm {
namespace {

toml::table parse_toml(std::string_view text, const Path& file) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    fail("{}:{}: {}", file.string(), error.source().begin.line, error.description());
  }
}

Json json_of_node(const toml::node& node) {
  if (const auto* array = node.as_array()) return Json::array_of(*array, json_of_node);
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* number = node.as_floating_point()) return number->get();
  if (const auto* text = node.as_string()) return text->get();
  const auto* table = node.as_table();
  if (table == nullptr) return {};
  Json object = Json::object();
  for (const auto& [key, value] : *table) object.set(key.str(), json_of_node(value));
  return object;
}

// An object becomes an inline table. For the other types, JSON is TOML.
std::string toml_of(const Json& value) {
  if (!value.is_object()) return value.dump();
  Strings fields;
  for (const auto& [name, field] : value.fields()) fields.push_back(name + " = " + toml_of(field));
  return "{ " + join(fields, ", ") + " }";
}

std::string line_end_of(std::string_view text) {
  return text.substr(0, text.rfind('\n') + 1).ends_with("\r\n") ? "\r\n" : "\n";
}

void require_open_section(const Path& file, const toml::table& parsed, const std::string& key) {
  if (const auto* table = parsed[key.substr(0, key.find('.'))].as_table(); table != nullptr && table->is_inline()) {
    fail("{}:{}: cannot change an inline table; set {} there by hand, or write it as a [table]", file.string(),
         table->source().begin.line, key);
  }
}

// toml++ counts lines and code points from 1, after any BOM.
size_t offset_of(std::string_view text, toml::source_position position) {
  std::string_view rest = without_bom(text);
  for (toml::source_index line = 1; line < position.line; ++line) {
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  }
  for (toml::source_index column = 1; column < position.column && !rest.empty(); ++column) take_code_point(rest);
  return text.size() - rest.size();
}

// Where the comma after an item is, past blanks and comments, if it has one.
std::optional<size_t> comma_after(std::string_view text, size_t at) {
  while (text[at = text.find_first_not_of(" \t\r\n", at)] == '#') at = text.find('\n', at);
  return text[at] == ',' ? std::optional(at) : std::nullopt;
}

// Item by item, so that the comments and the lines stay.
std::string edit_list(std::string text, const toml::array& old, const Json& value) {
  const std::vector<Json> items = value.items();
  auto wanted = items.begin();
  std::vector<std::tuple<size_t, size_t, std::string>> edits;  // start, length and replacement, in order
  for (const toml::node& item : old) {
    const size_t begin = offset_of(text, item.source().begin);
    const size_t end = offset_of(text, item.source().end);
    const auto comma = comma_after(text, end);
    if (wanted != items.end() && *wanted == json_of_node(item)) {
      if (++wanted != items.end() && !comma) edits.emplace_back(end, 0, ",");
      continue;
    }
    edits.emplace_back(begin, end - begin, "");
    if (comma) edits.emplace_back(*comma, 1, "");
  }
  const size_t close = offset_of(text, old.source().end) - 1;
  const std::string line_end = line_end_of(text);
  std::string added = wanted == items.end() || text[close - 1] == '\n' ? "" : line_end;
  for (; wanted != items.end(); ++wanted) added += fmt::format("  {},{}", toml_of(*wanted), line_end);
  text.insert(close, added);
  std::ranges::reverse(edits);
  for (const auto& [start, length, replacement] : edits) text.replace(start, length, replacement);
  return text;
}

std::string edit_value(const toml::table& parsed, std::string text, const std::string& key, const Json& value) {
  const std::string line_end = line_end_of(text);
  const std::string section = key.substr(0, key.find('.'));
  const std::string written = toml_of(value);
  if (const toml::node* old = parsed.at_path(key).node()) {
    const size_t begin = offset_of(text, old->source().begin);
    const size_t end = offset_of(text, old->source().end);
    if (old->is_array() && value.is_array() && old->source().begin.line != old->source().end.line)
      return edit_list(std::move(text), *old->as_array(), value);
    if (!value.is_null()) return text.replace(begin, end - begin, written);
    const size_t line_begin = offset_of(text, {old->source().begin.line, 1});
    return text.erase(line_begin, std::min(text.find('\n', end), text.size()) + 1 - line_begin);
  }
  if (value.is_null()) return text;
  if (!without_bom(text).empty() && !text.ends_with('\n')) text += line_end;
  const std::string assignment = fmt::format("{} = {}{}", key.substr(section.size() + 1), written, line_end);
  const toml::node* table = parsed.get(section);
  if (table == nullptr)
    return fmt::format("{}{}[{}]{}{}", text, text.empty() ? "" : line_end, section, line_end, assignment);
  const size_t start = offset_of(text, {table->source().begin.line, 1});
  if (trim(std::string_view(text).substr(start)).starts_with('['))
    return text.insert(text.find('\n', start) + 1, assignment);
  return text.insert(start, section + "." + assignment);
}

// The first and last line of a table, and of each table below it that has a header of its own.
void collect_lines(const toml::table& table, std::vector<std::pair<size_t, size_t>>& ranges) {
  size_t last = 0;
  for (const auto& [key, node] : table) {
    if (node.is_table() && !node.as_table()->is_inline()) {
      collect_lines(*node.as_table(), ranges);
    } else {
      last = std::max<size_t>(last, node.source().end.line);
    }
  }
  if (last != 0) ranges.emplace_back(table.source().begin.line, last);
}

// With the blank line before them. The line end after them stays, for the line that now comes last.
void erase_lines(std::string& text, size_t first, size_t last) {
  const auto lines = split_lines(text);
  const auto end_of = [&](size_t line) {
    return static_cast<size_t>(lines[line - 1].data() - text.data()) + lines[line - 1].size();
  };
  if (first > 1 && lines[first - 2].empty()) --first;
  if (first > 1) {
    text.erase(end_of(first - 1), end_of(last) - end_of(first - 1));
  } else {
    const size_t begin = text.size() - without_bom(text).size();
    text.erase(begin, std::min(text.find('\n', end_of(last)), text.size()) + 1 - begin);
  }
}

toml::table without_key(toml::table parsed, const std::string& key) {
  const std::string section = key.substr(0, key.find('.'));
  if (auto* table = parsed[section].as_table()) {
    table->erase(key.substr(section.size() + 1));
    if (table->empty()) parsed.erase(section);
  }
  return parsed;
}

}  // namespace

std::vector<TomlEntry> toml_entries(const Path& file, std::string_view text) {
  std::vector<TomlEntry> entries;
  for (const auto& [section, node] : parse_toml(text, file)) {
    if (const auto* table = node.as_table()) {
      for (const auto& [name, value] : *table) {
        entries.push_back(
            {fmt::format("{}.{}", section.str(), name.str()), json_of_node(value), value.source().begin.line});
      }
    } else {
      entries.push_back({std::string(section.str()), json_of_node(node), node.source().begin.line});
    }
  }
  return entries;
}

std::string with_toml_value(const Path& file, const std::string& text, const std::string& key, const Json& value) {
  const toml::table parsed = parse_toml(text, file);
  require_open_section(file, parsed, key);
  std::string edited = edit_value(parsed, text, key, value);
  parse_toml(edited, file);
  return edited;
}

std::string with_toml_table(const Path& file, const std::string& text, const std::string& key, const Json& table) {
  const toml::table parsed = parse_toml(text, file);
  std::string edited = text;
  if (const toml::table* old = parsed.at_path(key).as_table()) {
    std::vector<std::pair<size_t, size_t>> ranges;
    collect_lines(*old, ranges);
    std::sort(ranges.rbegin(), ranges.rend());
    for (const auto& [first, last] : ranges) erase_lines(edited, first, last);
    if (without_key(parse_toml(edited, file), key) != without_key(parsed, key)) {
      fail("{}:{}: cannot take out {} as it is written; remove it by hand", file.string(), old->source().begin.line,
           key);
    }
  }
  if (table.is_null()) return edited;
  require_open_section(file, parsed, key);
  const std::string line_end = line_end_of(text);
  std::string written = "[" + key + "]";
  for (const auto& [name, value] : table.fields()) written += fmt::format("{}{} = {}", line_end, name, toml_of(value));
  if (without_bom(edited).empty()) return edited + written + line_end;
  edited += edited.ends_with('\n') ? line_end + written + line_end : line_end + line_end + written;
  parse_toml(edited, file);
  return edited;
}

}  // namespace cm
