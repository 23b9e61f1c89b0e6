#include "index/privacy.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/error.h"
#include "base/git.h"
#include "base/hash.h"
#include "index/checkpoints.h"
#include "index/recovery.h"
#include "index/sources.h"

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
    if (!contains(patterns, form.native())) patterns.push_back(form);
  }
}

std::string digest_of(const PrivacyRules& rules) {
  return hash_hex(join(rules.excluded, "\n") + "\n\n" + join(rules.markers, "\n"));
}

void purge_turns(Store& store, const Source& source, const PrivacyRules& rules) {
  for (const Turn& turn : turns_of(store.db(), source.id)) {
    if (turn.is_typed() && turn.origin != Origin::agent && rules.has_marker(turn.text)) {
      return hide_source(store, source.id);
    }
    const bool is_path = turn.kind == TurnKind::read || turn.kind == TurnKind::write;
    if (is_path ? rules.excludes(turn.text)
                : turn.kind == TurnKind::command && rules.is_named_in(turn.text, source.cwd.native())) {
      purge_turn(store.db(), turn);
    }
  }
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

bool PrivacyRules::has_marker(std::string_view typed) const {
  const std::string lower = ascii_lower(typed);
  return std::any_of(markers.begin(), markers.end(), [&](const auto& marker) { return contains(lower, marker); });
}

Privacy::Privacy(Store& store) : store_(store) {
  std::error_code means_none;
  for (const auto& entry : fs::directory_iterator(store.places.data / "disabled", means_none)) {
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
    const Settings settings = root.is_absolute() ? store_.settings.for_project(root) : store_.settings;
    for (const auto& pattern : settings.list("privacy.exclude"))
      add_pattern(rules.excluded, pattern, store_.places, root);
    for (const auto& marker : settings.list("privacy.markers")) {
      if (!marker.empty() && !contains(rules.markers, ascii_lower(marker)))
        rules.markers.push_back(ascii_lower(marker));
    }
  }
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

bool is_excluded(Store& store, const Location& location) {
  return Privacy(store).rules_in(location.checkout, location.project.id).folder_is_excluded;
}

void hide_source(Store& store, std::string_view id, const Path& file) {
  Database& db = store.db();
  bool purged = false;
  Transaction transaction(db);
  tie_source(db, id, id);
  for (const auto& member : tied_sources(db, id)) {
    const auto stored = find_source(db, member);
    const bool learns_file = member == id && !file.empty();
    if (stored && stored->hidden && !learns_file) continue;
    if (stored) purge_source_text(db, member);
    purged = purged || stored;
    Source hidden{.id = member, .kind = member.substr(0, member.find(':')), .hidden = true};
    hidden.file = learns_file || !stored ? file : stored->file;
    save_source(db, hidden);
  }
  if (purged) set_backups_hold_purged_text(db, true);
  transaction.commit();
  if (purged) erase_purged_text(db);
}

namespace {

void purge_excluded_checkpoints(Store& store) {
  Database& db = store.db();
  for (const RowId id : projects_with_checkpoints_or_notes(db)) {
    try {
      const auto project = find_project(db, id);
      if (!project || !is_excluded(store, working_location(db, *project))) continue;
      remove_checkpoints_and_notes(db, id);
      set_backups_hold_purged_text(db, true);
      erase_purged_text(db);
    } catch (const Error& error) {
      warn(error.what());
    }
  }
}

}  // namespace

void note_rules_applied(Store& store, std::span<const Source> read) {
  Privacy privacy(store);
  Strings applied = load_state(store.db(), "privacy.applied").texts();
  for (const Source& source : read) {
    const std::string digest = digest_of(privacy.rules_in(source.cwd, source.project));
    if (!contains(applied, digest)) applied.push_back(digest);
  }
  if (!read.empty()) save_state(store.db(), "privacy.applied", applied);
}

std::int64_t purge_excluded(Store& store) {
  Database& db = store.db();
  purge_excluded_checkpoints(store);
  Privacy privacy(store);
  // Turns are looked through only where the rules differ from last time.
  const Strings applied = load_state(db, "privacy.applied").texts();
  std::map<const PrivacyRules*, std::string> digests;
  std::int64_t count = 0;
  bool rules_changed = false;
  for (const Source& source : list_sources(db)) {
    if (source.hidden || source.kind == note_kind) continue;
    // The note that a file could not be read goes when the file does.
    std::error_code means_gone;
    if (source.cwd.empty() && !fs::exists(fs::symlink_status(source.file, means_gone))) forget_unread(db, source.file);
    try {
      const PrivacyRules& rules = privacy.rules_in(source.cwd, source.project);
      std::string& digest = digests[&rules];
      if (digest.empty()) digest = digest_of(rules);
      if (privacy.is_switched_off(source.id)) {
        hide_source(store, source.id);
        ++count;
      } else if (privacy.excludes(source)) {
        remove_source(db, source.id);
        ++count;
      } else if (!contains(applied, digest)) {
        rules_changed = true;
        purge_turns(store, source, rules);
      }
    } catch (const Error& error) {
      warn(error.what());
    }
  }
  if (count == 0 && !rules_changed) return 0;
  Strings current;
  for (const auto& [rules, digest] : digests) {
    if (!contains(current, digest)) current.push_back(digest);
  }
  save_state(db, "privacy.applied", current);
  erase_purged_text(db);
  return count;
}

}  // namespace cm::index
