#include "index/privacy.h"

#include <fnmatch.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/birth.h"
#include "base/git.h"
#include "base/resources.h"

namespace cm::index {
namespace {

bool is_glob(std::string_view pattern) {
  return pattern.find_first_of("*?[") != std::string_view::npos;
}

bool matches(const std::string& pattern, std::string_view path) {
  if (path.starts_with(pattern) && (path.size() == pattern.size() || path[pattern.size()] == '/' || pattern == "/")) {
    return true;
  }
  if (!is_glob(pattern)) return false;
  const std::string name(path);
  // With a slash added, "*/client/*" also matches the folder itself.
  return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0 || ::fnmatch(pattern.c_str(), (name + "/").c_str(), 0) == 0 ||
         ::fnmatch((pattern + "/*").c_str(), name.c_str(), 0) == 0;
}

// Adds the pattern as written and with its links resolved, since a transcript may hold either.
void add_pattern(Strings& patterns, const std::string& written, const Places& places, const Path& root) {
  if (written.empty()) return;
  if (written.starts_with('*')) return patterns.push_back(written);
  const Path path = (root / places.expand(written)).lexically_normal();
  for (const Path& form :
       {path.has_filename() ? path : path.parent_path(), path.is_absolute() ? real_path(path) : path}) {
    add_once(patterns, form.native());
  }
}

// For each of the user's exclusions, the births of the folders that it has named.
constexpr const char* excluded_folders_state = "privacy.folders";

// Where the excluded folders are now, if that is beside their old place or above one of `roots`.
void add_renamed_folders(Strings& patterns, Store& store, const std::vector<Path>& roots) {
  for (const auto& written : store.settings.list("privacy.exclude")) {
    const Path old = real_path(store.places.expand(written));
    Strings births = load_state(store.db(), excluded_folders_state)[written].texts();
    std::erase(births, birth_of(old).mark);
    if (births.empty()) continue;
    const auto look_at = [&](const Path& folder) {
      if (contains(births, birth_of(folder).mark)) add_once(patterns, folder.native());
    };
    for (const auto& entry : entries_of(old.parent_path())) look_at(entry.path());
    for (Path root : roots) {
      for (; root.is_absolute() && root != root.parent_path(); root = root.parent_path()) look_at(root);
    }
  }
}

std::string mention_pattern(bool of_exceptions) {
  constexpr std::string_view label = "unless: ";
  Strings lines = list_resource("data/read/marker_mentions.txt");
  std::erase_if(lines, [&](const std::string& line) { return line.starts_with(label) != of_exceptions; });
  return replace_all(join(lines, "|"), label, "");
}

bool is_only_mentioned(std::string_view before, std::string_view after) {
  static const RE2 mention(mention_pattern(false));
  static const RE2 request(mention_pattern(true));
  const std::string line =
      one_line(fmt::format("{}◊{}", before.substr(before.rfind('\n') + 1), after.substr(0, after.find('\n'))));
  return RE2::PartialMatch(line, mention) && !RE2::PartialMatch(line, request);
}

}  // namespace

bool PrivacyRules::excludes(std::string_view path) const {
  return std::any_of(excluded.begin(), excluded.end(), [&](const auto& pattern) { return matches(pattern, path); });
}

bool PrivacyRules::is_named_in(std::string_view command, std::string_view folder) const {
  if (excluded.empty()) return false;
  command = command.substr(0, 2000);
  constexpr std::string_view separators = " \t\n\"'=;|&<>()";
  for (size_t at = command.find_first_not_of(separators); at != std::string_view::npos;) {
    const size_t end = command.find_first_of(separators, at);
    const Path word = Path(folder) / command.substr(at, end - at);
    if (excludes(word.lexically_normal().native())) return true;
    at = command.find_first_not_of(separators, end);
  }
  return false;
}

bool holds_marker(std::string_view typed, std::string_view marker) {
  const std::string text = " " + ascii_lower(typed) + "  ";
  // As in "scm:private", "cm:private-repo" and "cm:private/keys". A slash before it makes a command.
  const auto joins = [&](char next, char beyond) {
    return is_wordy(next) || (contains("-/.:", {&next, 1}) && is_wordy(beyond));
  };
  for (size_t at = text.find(marker, 1); at != std::string::npos; at = text.find(marker, at + 1)) {
    const size_t end = at + marker.size();
    if (end + 2 > text.size()) break;
    const bool joins_before = is_wordy(marker.front()) && joins(text[at - 1], at < 2 ? ' ' : text[at - 2]);
    if (joins_before || (is_wordy(marker.back()) && joins(text[end], text[end + 1]))) continue;
    if (!is_only_mentioned(std::string_view(text).substr(0, at), std::string_view(text).substr(end))) return true;
  }
  return false;
}

bool PrivacyRules::has_marker(std::string_view typed) const {
  return std::ranges::any_of(markers, [&](const auto& marker) { return holds_marker(typed, marker); });
}

bool PrivacyRules::has_own_marker(std::string_view typed) const {
  return std::ranges::any_of(own_markers, [&](const auto& marker) { return holds_marker(typed, marker); });
}

Privacy::Privacy(Store& store, Use use) : store_(store), use_(use) {
  for (const auto& entry : entries_of(store.places.data / "disabled")) {
    switched_off_.insert(entry.path().filename());
  }
}

bool Privacy::is_switched_off(std::string_view source) const {
  source.remove_prefix(source.find(':') + 1);
  return switched_off_.contains(source.substr(0, source.find('~')));
}

const PrivacyRules& Privacy::rules_in(const Path& folder, RowId project) {
  const std::pair question(folder.native(), project);
  if (const auto known = rules_.find(question); known != rules_.end()) return known->second;

  // Every name that the folder's project goes by, nearest first. Each may have a settings file.
  std::vector<Path> roots;
  if (folder.is_absolute()) {
    if (const auto checkout = Checkout::containing(folder)) roots = {checkout->root, checkout->main_root()};
    roots.push_back(real_path(folder));
  }
  if (const auto found = find_project(store_.db(), project)) roots.push_back(found->root);
  roots.push_back(folder);
  roots.erase(std::unique(roots.begin(), roots.end()), roots.end());

  PrivacyRules rules;
  for (const Path& root : roots) {
    const Settings settings =
        root.is_absolute() && use_ == Use::keeping_out ? store_.settings.for_project(root) : store_.settings;
    for (const auto& pattern : settings.list("privacy.exclude"))
      add_pattern(rules.excluded, pattern, store_.places, root);
    for (const auto& marker : settings.list("privacy.markers")) {
      if (!marker.empty() && !contains(rules.markers, ascii_lower(marker)))
        rules.markers.push_back(ascii_lower(marker));
    }
  }
  for (const auto& marker : store_.settings.list("privacy.markers")) {
    if (!marker.empty()) rules.own_markers.push_back(ascii_lower(marker));
  }
  add_renamed_folders(rules.excluded, store_, roots);
  rules.folder_is_excluded =
      std::any_of(roots.begin(), roots.end(), [&](const Path& root) { return rules.excludes(root.native()); });
  return rules_[question] = std::move(rules);
}

bool Privacy::excludes(const Source& source) {
  if (is_switched_off(source.id) || is_switched_off(source.parent)) return true;
  const PrivacyRules& rules = rules_in(source.cwd, source.project);
  if (rules.excluded.empty()) return false;
  if (rules.folder_is_excluded || rules.excludes(source.file.native())) return true;
  // A subagent's transcript lies in a folder named after its parent's.
  const std::string& file = source.file.native();
  const size_t nest = file.rfind("/subagents/");
  return nest != std::string::npos && rules.excludes(file.substr(0, nest) + ".jsonl");
}

void note_excluded_folders(Store& store) {
  const Json before = load_state(store.db(), excluded_folders_state);
  Json noted;
  for (const auto& written : store.settings.list("privacy.exclude")) {
    const Path folder = store.places.expand(written);
    Strings births = before[written].texts();
    if (const Birth birth = birth_of(folder); folder.is_absolute() && is_folder(folder) && !birth.mark.empty())
      add_once(births, birth.mark);
    if (noted.is_null()) noted = Json::object();
    noted.set(written, births);
  }
  if (noted != before) save_state(store.db(), excluded_folders_state, noted);
}

bool is_excluded(Store& store, const Location& location) {
  return Privacy(store).rules_in(location.checkout, location.project.id).folder_is_excluded;
}

}  // namespace cm::index
