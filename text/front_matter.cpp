#include "text/front_matter.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <toml++/toml.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <sstream>

namespace cm::text {
namespace {

void read_yaml(const std::string& text, size_t first_line, FrontMatter& matter) {
  try {
    const YAML::Node root = YAML::Load(text);
    if (!root.IsMap()) return;
    for (const auto& field : root) {
      Strings& values = matter.fields[ascii_lower(field.first.Scalar())];
      if (field.second.IsScalar()) values.push_back(field.second.Scalar());
      if (!field.second.IsSequence()) continue;
      for (const auto& item : field.second) {
        if (item.IsScalar()) values.push_back(item.Scalar());
      }
    }
  } catch (const YAML::Exception& error) {
    matter.error =
        fmt::format("line {}: {}", first_line + static_cast<size_t>(std::max(error.mark.line, 0)), error.msg);
  }
}

void add_toml_values(const toml::node& node, Strings& values) {
  if (const auto* items = node.as_array()) {
    for (const auto& item : *items) add_toml_values(item, values);
  } else if (const auto* text = node.as_string()) {
    values.push_back(text->get());
  } else if (node.is_value()) {
    std::ostringstream written;
    written << toml::node_view(&node);
    values.push_back(written.str());
  }
}

void read_toml(const std::string& text, size_t first_line, FrontMatter& matter) {
  try {
    const toml::table root = toml::parse(text);
    for (const auto& [key, node] : root) add_toml_values(node, matter.fields[ascii_lower(key.str())]);
    if (const auto* tags = root["taxonomies"]["tags"].node()) add_toml_values(*tags, matter.fields["tags"]);
  } catch (const toml::parse_error& error) {
    matter.error = fmt::format("line {}: {}", first_line + error.source().begin.line - 1, error.description());
  }
}

// `title: Pools: a story` is not YAML, but its writer's meaning is plain.
void salvage_fields(const std::string& text, FrontMatter& matter) {
  static const RE2 field(R"(([\w-]+)\s*[:=]\s*["']?(.*?)["']?\s*)");
  for (const auto line : split_lines(text)) {
    std::string key;
    std::string value;
    if (!RE2::FullMatch(std::string(line), field, &key, &value)) continue;
    matter.fields[ascii_lower(key)] = value.empty() ? Strings() : Strings{value};
  }
}

}  // namespace

Strings FrontMatter::list(std::initializer_list<std::string_view> keys) const {
  for (const auto key : keys) {
    const auto found = fields.find(key);
    if (found != fields.end() && !found->second.empty()) return found->second;
  }
  return {};
}

std::string FrontMatter::text(std::initializer_list<std::string_view> keys) const {
  return one_line(join(list(keys), ", "));
}

FrontMatter parse_front_matter(std::string_view text) {
  const auto lines = split_lines(without_bom(text));
  const auto open = std::find_if(lines.begin(), lines.end(), [](auto line) { return !trim(line).empty(); });
  if (open == lines.end()) return {};
  const std::string_view fence = trim_right(*open);
  if (fence != "---" && fence != "+++") return {};
  const auto close = std::find_if(open + 1, lines.end(), [&](auto line) {
    return trim_right(line) == fence || (fence == "---" && trim_right(line) == "...");
  });
  if (close == lines.end()) return {};

  const std::string inside = join(Strings(open + 1, close), "\n");
  FrontMatter matter{.lines = static_cast<size_t>(close - lines.begin()) + 1};
  (fence == "---" ? read_yaml : read_toml)(inside, static_cast<size_t>(open - lines.begin()) + 2, matter);
  if (!matter.error.empty()) salvage_fields(inside, matter);
  // Text between two rules.
  if (matter.fields.empty() && !trim(inside).empty()) return {};
  return matter;
}

}  // namespace cm::text
