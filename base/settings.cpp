#include "base/settings.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/resources.h"
#include "base/toml.h"

namespace cm {
namespace {

std::vector<SettingSpec> read_specs() {
  std::vector<SettingSpec> specs;
  std::string declared;
  for (const auto& file : resources_in("data/settings/")) declared += file.content;
  for (const auto& [key, row, line] : toml_entries("data/settings", declared)) {
    specs.push_back({.key = key,
                     .fallback = row["default"],
                     .help = row["help"].text(),
                     .whole_number = parse_integer(row["default"].dump()).has_value(),
                     .minimum = row["min"].number(),
                     .maximum = row["max"].number(1e12),
                     .choices = row["choices"].texts(),
                     .project_may_set = row["project"].boolean(),
                     .careful = row["careful"].text()});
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
  for (const auto& [key, value, line] : toml_entries(file, text)) {
    const SettingSpec* spec = find_spec(key);
    if (spec == nullptr) {
      warn(fmt::format("{}:{}: unknown setting {} is ignored; take it out", file.string(), line, key));
      continue;
    }
    if (const auto wanted = expectation(*spec, value)) fail("{}:{}: {} must be {}", file.string(), line, key, *wanted);
    values[key] = value;
  }
  return values;
}

}  // namespace

bool SettingSpec::is_less_careful(const Json& value, const Json& than) const {
  const auto height = [&](const Json& one) {
    if (one.is_text()) return static_cast<double>(std::ranges::find(choices, one.text()) - choices.begin());
    return one.is_bool() ? static_cast<double>(one.boolean()) : one.number();
  };
  return careful == "lower" ? height(value) > height(than) : careful == "higher" && height(value) < height(than);
}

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
  return root / ".claude/cm.toml";
}

Settings Settings::load(const Path& file) {
  Settings settings;
  if (const auto text = read_if_exists(file)) settings.values_ = values_in(*text, file);
  // The defaults would store what the missing file excludes.
  for (const Path& path : {file, file.parent_path()}) {
    if (is_taken(path) && !stamp_of(path))
      fail("{} is a link to {}, which does not exist; mend or remove it", path.string(), real_path(path).string());
  }
  return settings;
}

Settings Settings::for_project(const Path& root) const {
  Settings merged = *this;
  const Path file = project_settings_file(root);
  if (root.empty() || !is_taken(file) || is_folder(file)) return merged;
  for (auto [key, own] : load(file).values_) {
    if (!setting_spec(key).project_may_set) {
      warn(fmt::format("{}: {} is ignored: only your own config.toml may set it", file.string(), key));
      continue;
    }
    if (setting_spec(key).is_less_careful(own, value(key))) {
      warn(fmt::format("{}: {} is ignored: a project may only make it {} than yours", file.string(), key,
                       setting_spec(key).careful));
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

void save_setting(const Path& file, const SettingSpec& spec, const Json& value) {
  change_setting(file, spec, [&](const Json& /*old*/) { return value; });
}

void change_setting(const Path& file, const SettingSpec& spec, const std::function<Json(const Json&)>& change) {
  // A round fails only because another writer has succeeded.
  for (;;) {
    const auto before = read_if_exists(file);
    const std::string text = before.value_or("");
    Json old = spec.fallback;
    for (const auto& entry : toml_entries(file, text)) {
      if (entry.key == spec.key) old = entry.value;
    }
    if (swap_file(file, before, with_toml_value(file, text, spec.key, change(old)))) return;
  }
}

}  // namespace cm
