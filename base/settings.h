#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <functional>
#include "base/files.h"
#include "base/json.h"
#include "base/strings.h"

namespace cm {

// One table of a file in data/settings/. Its keys are default, help, min, max, choices, project and careful.
struct SettingSpec {
  std::string key;  // "section.name"
  Json fallback;    // also gives the type: boolean, number, text or a list of texts
  std::string help;
  bool whole_number = false;
  double minimum = 0;
  double maximum = 0;
  Strings choices;
  // A repository's own file comes from strangers, so it may set only what names no command, server or outside file.
  bool project_may_set = false;
  // "lower" or "higher": the only way in which a project may move it. False is below true, and choices are in order.
  std::string careful;

  bool is_less_careful(const Json& value, const Json& than) const;
};

const std::vector<SettingSpec>& setting_specs();
// Throws for an unknown key, naming the keys of that section.
const SettingSpec& setting_spec(std::string_view key);

Path project_settings_file(const Path& root);

// Defaults, under the user's config.toml, under a project's .claude/cm.toml. A file that does not parse, or a value of
// the wrong type, throws with its line; an unknown key only warns, since a newer cm may have written it.
class Settings {
 public:
  static Settings load(const Path& file);
  // A project's lists add to the user's; its other values replace them, unless they are less careful.
  Settings for_project(const Path& root) const;

  Json value(std::string_view key) const;
  bool flag(std::string_view key) const { return value(key).boolean(); }
  std::int64_t integer(std::string_view key) const { return value(key).integer(); }
  double number(std::string_view key) const { return value(key).number(); }
  std::string text(std::string_view key) const { return value(key).text(); }
  Strings list(std::string_view key) const { return value(key).texts(); }
  bool is_set(std::string_view key) const { return values_.contains(key); }

  // For this process only, as a command-line flag does.
  void override_with(std::string_view key, const Json& value);

 private:
  std::map<std::string, Json, std::less<>> values_;
};

// Reads a value as typed on a command line. A list is a JSON array or one item.
Json parse_setting(const SettingSpec& spec, std::string_view typed);

// Sets one value in a settings file, or removes it if `value` is null. Comments and layout stay.
void save_setting(const Path& file, const SettingSpec& spec, const Json& value);

// The same for a value that depends on the one in the file. No other writer's change is lost.
void change_setting(const Path& file, const SettingSpec& spec, const std::function<Json(const Json&)>& change);

}  // namespace cm
