#include <algorithm>

#include "base/error.h"
#include "base/places.h"
#include "base/settings.h"
#include "base/toml.h"
#include "index/checks.h"
#include "index/privacy.h"
#include "index/purge.h"
#include "stages/model/backend.h"
#include "stages/review/by_hand.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"
#include "tools/lint/lint.h"

namespace cm::cli {
namespace {

void show_all(const Settings& settings, bool json) {
  for (const auto& spec : setting_specs()) {
    const Json value = settings.value(spec.key);
    if (json) {
      print_json(Json::object({{"key", spec.key}, {"value", value}, {"default", spec.fallback}, {"help", spec.help}}));
    } else if (!spec.help.empty()) {  // one with no help is there for tests
      say("{} = {}\n    {}", spec.key, value.dump(), spec.help);
    }
  }
}

void show_one(const std::string& key, const Json& value, bool json) {
  if (json) return print_json(Json::object({{"key", key}, {"value", value}}));
  print_line(value.is_text() ? value.text() : value.dump());
}

Json with_items(const Strings& list, const Strings& items, bool wanted) {
  Strings result = list;
  for (const auto& item : items) {
    if (!wanted && std::erase(result, item) == 0) fail("\"{}\" is not in the list {}", item, Json(list).dump());
    if (wanted && !contains(result, item)) result.push_back(item);
  }
  return result;
}

std::int64_t purge_newly_excluded() {
  index::Store store(index::Access::write);
  return index::purge_excluded(store);
}

// Or the agent that a guard stops could lift it: hooks are silent in an excluded project, and a guard goes with its
// memory when the user's own settings erase that.
void require_person_to_lift_guards(const Arguments& arguments, const std::string& key, const Json& added) {
  if (!review::is_run_by_agent()) return;
  index::Store store(index::Access::read);
  if (key == "memory.trust_agents" && added.boolean()) review::require_person(store);
  if (!key.starts_with("privacy.") || added.texts().empty()) return;
  std::vector<index::Location> places;
  if (!arguments.has("--local")) {
    for (const auto& check : index::list_checks(store.db(), std::nullopt)) {
      if (!check.memory.empty()) review::require_person(store);
    }
    for (const auto& project : index::all_projects(store.db())) {
      for (const auto& root : index::roots_of(store.db(), project.id)) places.push_back({project, root});
    }
  }
  places.push_back(arguments.location(store));
  store.settings.override_with("privacy.exclude", key == "privacy.exclude" ? added : Json::array());
  for (const auto& place : places) {
    if (index::is_excluded(store, place)) review::require_person_if_guards_hold(store, place.project.id);
  }
}

void change(const Arguments& arguments, const Path& file, const std::string& action, const SettingSpec& spec,
            const Strings& values) {
  if (arguments.has("--local") && !spec.project_may_set) fail("{} can be set only in your own config.toml", spec.key);
  if (values.empty() != (action == "unset"))
    fail("`cm config {} {}` {}", action, spec.key, values.empty() ? "needs a value" : "takes no value");
  Json value;
  if (action == "set") value = parse_setting(spec, join(values, " "));
  if (spec.key == "model.backend") model::ModelChoice::parse(value.text(), Settings::load(file));
  if (action == "set" && arguments.has("--local") &&
      spec.is_less_careful(value, Settings::load(Places::from_environment().config_file()).value(spec.key)))
    fail("a project may only make {} {} than your own config.toml has it", spec.key, spec.careful);
  const bool edits_list = action == "add" || action == "remove";
  if (edits_list && !spec.fallback.is_array()) fail("{} is not a list; use `cm config set`", spec.key);
  const Json added = action == "add" ? Json(values) : value;
  require_person_to_lift_guards(arguments, spec.key, added);
  if (spec.key == "lint.ignore") lint::rules_named(added.texts());
  change_setting(file, spec, [&](const Json& old) {
    return edits_list ? with_items(old.texts(), values, action == "add") : value;
  });
  const Json stored = Settings::load(file).value(spec.key);
  const std::int64_t purged =
      spec.key.starts_with("privacy.") && !arguments.has("--local") ? purge_newly_excluded() : 0;
  if (arguments.json()) return show_one(spec.key, stored, true);
  say("{} = {} in {}", spec.key, stored.dump(), short_path(file));
  if (spec.key.starts_with("privacy.") && arguments.has("--local"))
    say("What is already stored stays: only your own settings erase.");
  if (purged > 0) say("Removed {} from the store.", count_of(purged, "source"));
}

bool holds_unknown_setting(const Path& file, const std::string& key) {
  const auto has_key = [&](const auto& one) { return one.key == key; };
  return std::ranges::none_of(setting_specs(), has_key) &&
         std::ranges::any_of(toml_entries(file, read_if_exists(file).value_or("")), has_key);
}

// A pattern stays as typed; a path is made absolute, so that it means the same from any folder.
Strings exclusions(const Strings& typed, const Places& places, const Path& checkout) {
  Strings patterns;
  for (const auto& item : typed) patterns.push_back(item.starts_with('*') ? item : places.resolve(item).string());
  return patterns.empty() ? Strings{checkout} : patterns;
}

Exit config_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const Path checkout = arguments.location(store).checkout;
  const Settings settings = store.settings.for_project(checkout);
  const Path file = arguments.has("--local") ? project_settings_file(checkout) : store.places.config_file();

  Strings words = arguments.list("WORDS");
  // The action may be left out before a key: `cm config KEY [VALUE]`.
  if (!words.empty() && contains(words.front(), ".")) words.insert(words.begin(), words.size() == 1 ? "get" : "set");
  const std::string action = words.empty() ? "list" : words.front();
  const auto words_from = [&](std::ptrdiff_t first) { return Strings(words.begin() + first, words.end()); };

  if (action == "list") {
    show_all(settings, arguments.json());
  } else if (action == "path") {
    show_one("path", file.native(), arguments.json());
  } else if (action == "exclude" || action == "include") {
    change(arguments, file, action == "exclude" ? "add" : "remove", setting_spec("privacy.exclude"),
           exclusions(words_from(1), store.places, checkout));
  } else if (!contains({"get", "set", "unset", "add", "remove"}, action) || words.size() < 2) {
    fail("expected list, path, get KEY, set KEY VALUE, unset KEY, add KEY ITEM, remove KEY ITEM, exclude or include");
  } else if (action == "get") {
    show_one(words[1], settings.value(words[1]), arguments.json());
  } else if (action == "unset" && words.size() == 2 && holds_unknown_setting(file, words[1])) {
    save_setting(file, {.key = words[1]}, Json());
    arguments.json() ? show_one(words[1], Json(), true) : say("Removed {} from {}", words[1], short_path(file));
  } else {
    change(arguments, file, action, setting_spec(words[1]), words_from(2));
  }
  return Exit::done;
}

const Registration config_command([] {
  return Command{"config",
                 Group::set_up,
                 "Show or change settings, or exclude a project or a path",
                 "cm config set publish.max_lines 60\ncm config exclude ~/work/client-project",
                 {{"[WORDS...]",
                   "list, path, get KEY, set KEY VALUE, unset KEY, add KEY ITEM, remove KEY ITEM, "
                   "exclude [PATH], include [PATH]"},
                  {"--local", "Change the project's .claude/cm.toml instead of your config.toml"}},
                 config_main};
});

}  // namespace
}  // namespace cm::cli
