#include "base/settings.h"

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/resources.h"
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

Json to_json(const toml::node& node) {
  if (const auto* array = node.as_array()) return Json::array_of(*array, to_json);
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* number = node.as_floating_point()) return number->get();
  if (const auto* text = node.as_string()) return text->get();
  return {};
}

std::vector<SettingSpec> read_specs() {
  std::vector<SettingSpec> specs;
  std::string declared;
  for (const auto& file : resources_in("data/settings/")) declared += file.content;
  for (const auto& [section, settings] : parse_toml(declared, "data/settings")) {
    for (const auto& [name, node] : *settings.as_table()) {
      const toml::table& row = *node.as_table();
      specs.push_back({.key = fmt::format("{}.{}", section.str(), name.str()),
                       .fallback = to_json(row.at("default")),
                       .help = row["help"].value_or(""),
                       .whole_number = row["default"].is_integer(),
                       .minimum = row["min"].value_or(0.0),
                       .maximum = row["max"].value_or(1e12),
                       .choices = row.contains("choices") ? to_json(row.at("choices")).texts() : Strings(),
                       .project_may_set = row["project"].value_or(false)});
    }
  }
  return specs;
}

const SettingSpec* find_spec(std::string_view key) {
  const auto& specs = setting_specs();
  const auto found = std::find_if(specs.begin(), specs.end(), [&](const auto& spec) { return spec.key == key; });
  return found == specs.end() ? nullptr : &*found;
}

// What the value should have been, or nothing if it is right.
std::optional<std::string> expectation(const SettingSpec& spec, const Json& value) {
  const auto unless = [](bool right, std::string wanted) { return right ? std::nullopt : std::optional(wanted); };
  if (spec.fallback.is_bool()) return unless(value.is_bool(), "true or false");
  if (spec.fallback.is_array()) {
    return unless(value.is_array() && value.texts().size() == value.items().size(), "a list of texts");
  }
  if (spec.fallback.is_number()) {
    const double number = value.number(-1e300);
    return unless(
        number >= spec.minimum && number <= spec.maximum && (!spec.whole_number || number == std::floor(number)),
        fmt::format("a {}number from {} to {}", spec.whole_number ? "whole " : "", spec.minimum, spec.maximum));
  }
  if (spec.choices.empty()) return unless(value.is_text(), "a text");
  return unless(contains(spec.choices, value.text()), "one of " + join(spec.choices, ", "));
}

std::map<std::string, Json, std::less<>> values_in(std::string_view text, const Path& file) {
  std::map<std::string, Json, std::less<>> values;
  const auto take = [&](const std::string& key, const toml::node& node) {
    const std::string place = fmt::format("{}:{}", file.string(), node.source().begin.line);
    const SettingSpec* spec = find_spec(key);
    if (spec == nullptr) return warn(fmt::format("{}: unknown setting {}", place, key));
    values[key] = to_json(node);
    if (const auto wanted = expectation(*spec, values[key])) fail("{}: {} must be {}", place, key, *wanted);
  };
  for (const auto& [section, node] : parse_toml(text, file)) {
    if (const auto* table = node.as_table()) {
      for (const auto& [name, value] : *table) take(fmt::format("{}.{}", section.str(), name.str()), value);
    } else {
      take(std::string(section.str()), node);
    }
  }
  return values;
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

std::string edit_setting(const toml::table& parsed, std::string text, const std::string& key, const Json& value) {
  const std::string line_end = contains(text, "\r\n") ? "\r\n" : "\n";
  const std::string section = key.substr(0, key.find('.'));
  const std::string written = value.dump();  // for these types, JSON is TOML
  if (const toml::node* old = parsed.at_path(key).node()) {
    const size_t begin = offset_of(text, old->source().begin);
    const size_t end = offset_of(text, old->source().end);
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

}  // namespace

const std::vector<SettingSpec>& setting_specs() {
  static const std::vector<SettingSpec> specs = read_specs();
  return specs;
}

const SettingSpec& setting_spec(std::string_view key) {
  if (const SettingSpec* spec = find_spec(key)) return *spec;
  Strings near;
  for (const auto& spec : setting_specs()) {
    if (contains(spec.key, key.substr(0, key.find('.')))) near.push_back(spec.key);
  }
  if (near.empty()) fail("there is no setting {}; `cm config` lists them", key);
  fail("there is no setting {}; near it are {}", key, join(near, ", "));
}

Path project_settings_file(const Path& root) {
  return root / ".claude" / "cm.toml";
}

Settings Settings::load(const Path& file) {
  Settings settings;
  if (const auto text = read_if_exists(file)) settings.values_ = values_in(*text, file);
  return settings;
}

Settings Settings::for_project(const Path& root) const {
  Settings merged = *this;
  const Path file = project_settings_file(root);
  if (root.empty() || !is_file(file)) return merged;
  for (auto [key, own] : load(file).values_) {
    if (!setting_spec(key).project_may_set) {
      warn(fmt::format("{}: {} is ignored: only your own config.toml may set it", file.string(), key));
      continue;
    }
    for (const auto& item : value(key).items()) own.push(item);
    merged.values_[key] = own;
  }
  return merged;
}

Json Settings::value(std::string_view key) const {
  const auto found = values_.find(key);
  return found == values_.end() ? setting_spec(key).fallback : found->second;
}

void Settings::override_with(std::string_view key, const Json& value) {
  values_[setting_spec(key).key] = value;
}

Json parse_setting(const SettingSpec& spec, std::string_view typed) {
  Json value = spec.fallback.is_text() ? Json(typed) : Json::try_parse(typed).value_or(Json(typed));
  if (spec.fallback.is_array() && !value.is_array()) value = Json::array({typed});
  if (const auto wanted = expectation(spec, value)) fail("{} must be {}, not \"{}\"", spec.key, *wanted, typed);
  return value;
}

std::string with_setting(const Path& file, const std::string& text, const SettingSpec& spec, const Json& value) {
  const toml::table parsed = parse_toml(text, file);
  if (const auto* table = parsed[spec.key.substr(0, spec.key.find('.'))].as_table(); table && table->is_inline()) {
    fail("{}:{}: cannot change an inline table; set {} there by hand", file.string(), table->source().begin.line,
         spec.key);
  }
  std::string edited = edit_setting(parsed, text, spec.key, value);
  parse_toml(edited, file);
  return edited;
}

}  // namespace cm
