#include "index/privacy.h"

#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/git.h"
#include "base/hash.h"
#include "index/backups.h"
#include "index/recovery.h"
#include "index/scrub.h"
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

bool holds_marker(std::string_view typed, std::string_view marker) {
  const std::string text = " " + ascii_lower(typed) + "  ";
  const auto is_wordy = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  // As in "scm:private", "cm:private-repo" and "cm:private/keys". A slash before it makes a command.
  const auto joins = [&](char next, char beyond) {
    return is_wordy(next) || (contains("-/.:", {&next, 1}) && is_wordy(beyond));
  };
  for (size_t at = text.find(marker, 1); at != std::string::npos; at = text.find(marker, at + 1)) {
    const size_t end = at + marker.size();
    if (end + 2 > text.size()) break;
    const bool joins_before = is_wordy(marker.front()) && joins(text[at - 1], at < 2 ? ' ' : text[at - 2]);
    if (!joins_before && !(is_wordy(marker.back()) && joins(text[end], text[end + 1]))) return true;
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

// All but its sources, its paths, and the memories that were made global.
void purge_project(Database& db, RowId project) {
  Transaction transaction(db);
  const Json ids = db.query(R"(SELECT id FROM memories WHERE project = ?1 AND scope != 'global'
                               UNION SELECT id FROM ideas WHERE project = ?1)",
                            project)
                       .texts();
  std::int64_t rows = 0;
  for (const char* table : {"ideas", "routines", "checkpoints", "working_notes", "draft_chunks", "guards"})
    rows += db.execute(fmt::format("DELETE FROM {} WHERE project = ?", table), project);
  rows += db.execute(
      "DELETE FROM row_changes WHERE table_name = 'guards' AND coalesce(after, before) ->> 'project' = ?", project);
  for (const char* rest :
       {"memories WHERE id", "evidence WHERE memory", "idea_evidence WHERE idea", "mined_ideas WHERE idea",
        "row_changes WHERE row_id", "row_changes WHERE coalesce(after, before) ->> 'memory'"})
    rows += db.execute(fmt::format("DELETE FROM {} IN (SELECT value FROM json_each(?))", rest), ids);
  for (const auto& root : db.query("SELECT root FROM checkouts WHERE project = ?", project).texts()) {
    for (const auto& file : db.query("SELECT file FROM blocks WHERE checkout = ?", root).texts())
      warn(fmt::format("{} keeps its block, since cm changes no file of an excluded project", file));
    rows += db.execute("DELETE FROM blocks WHERE checkout = ?", root);
    rows += db.execute("DELETE FROM file_changes WHERE instr(file, ? || '/') = 1", root);
    db.execute("DELETE FROM state WHERE substr(name, -length(?1)) = ?1", root);
  }
  if (rows > 0) set_backups_hold_purged_text(db, true);
  transaction.commit();
}

std::int64_t purge_excluded_sources(Store& store, Privacy& privacy) {
  Database& db = store.db();
  // Turns are looked through only where the rules differ from last time.
  const Strings applied = load_state(db, "privacy.applied").texts();
  std::map<const PrivacyRules*, std::string> digests;
  std::int64_t count = 0;
  bool rules_changed = false;
  for (const Source& source : list_source_outlines(db)) {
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

}  // namespace

void note_rules_applied(Store& store, std::span<const Source> read) {
  Privacy privacy(store, Privacy::Use::erasing);
  Strings applied = load_state(store.db(), "privacy.applied").texts();
  std::set<const PrivacyRules*> seen;
  for (const Source& source : read) {
    const PrivacyRules& rules = privacy.rules_in(source.cwd, source.project);
    if (!seen.insert(&rules).second) continue;
    const std::string digest = digest_of(rules);
    if (!contains(applied, digest)) applied.push_back(digest);
  }
  if (!read.empty()) save_state(store.db(), "privacy.applied", applied);
}

void purge_exchange_before(Database& db, const Turn& request) {
  std::vector<Turn> turns = turns_of(db, request.source);
  std::erase_if(turns, [&](const Turn& turn) { return turn.line >= request.line; });
  std::ranges::stable_sort(turns, std::greater(), &Turn::line);
  for (const Turn& turn : turns) {
    purge_turn(db, turn);
    if (turn.is_typed()) return;
  }
}

std::int64_t purge_excluded(Store& store) {
  Database& db = store.db();
  Privacy privacy(store, Privacy::Use::erasing);
  for (const auto& project : all_projects(db)) {
    if (privacy.rules_in(project.root, project.id).folder_is_excluded) purge_project(db, project.id);
  }
  const std::int64_t count = purge_excluded_sources(store, privacy);
  redact_store_again(db);
  if (backups_hold_purged_text(db) && !db.in_transaction()) back_up_if_due(store);
  return count;
}

}  // namespace cm::index
