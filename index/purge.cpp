#include "index/purge.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/hash.h"
#include "index/backups.h"
#include "index/memories.h"
#include "index/privacy.h"
#include "index/recovery.h"
#include "index/scrub.h"
#include "index/sources.h"

namespace cm::index {
namespace {

void purge_memories(Database& db, const Strings& ids) {
  Strings values;
  for (const auto& id : ids) {
    if (const auto memory = find_memory(db, id)) {
      note_purged_line(db, *memory);
      values.push_back(memory->value);
    }
    db.execute("DELETE FROM memories WHERE id = ?", id);
    db.execute(
        "DELETE FROM row_changes WHERE row_id = ?1 OR table_name = 'decisions' AND coalesce(after, before) ->> "
        "'memory' = ?1",
        id);
  }
  for (const auto& value : values) purge_from_file_log(db, value);
}

std::string digest_of(const PrivacyRules& rules) {
  return hash_hex(join(rules.excluded, "\n") + "\n\n" + join(rules.markers, "\n"));
}

void purge_turns(Store& store, const Source& source, const PrivacyRules& rules) {
  for (const Turn& turn : turns_of(store.db(), source.id)) {
    if (turn.is_typed() && turn.origin != Origin::agent && rules.has_marker(turn.text)) {
      return hide_source(store, source.id);
    }
    if (turn.is_of_a_file() ? rules.excludes(turn.text)
                            : turn.kind == TurnKind::command && rules.is_named_in(turn.text, source.cwd.native())) {
      purge_turn(store.db(), turn);
    }
  }
}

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

// Purges a source and forgets that it was read.
void remove_source(Database& db, std::string_view source) {
  Transaction transaction(db);
  purge_source_text(db, source);
  db.execute("DELETE FROM sources WHERE id = ?", source);
  db.execute("DELETE FROM source_ties WHERE source = ?", source);
  db.execute("DELETE FROM checkpoints WHERE source = ?", source);
  set_backups_hold_purged_text(db, true);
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
    if (source.cwd.empty() && !is_taken(source.file)) forget_unread(db, source.file);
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
  for (const auto& [rules, digest] : digests) add_once(current, digest);
  save_state(db, "privacy.applied", current);
  erase_purged_text(db);
  return count;
}

}  // namespace

void purge_source_text(Database& db, std::string_view source) {
  Transaction transaction(db);
  // What only this source taught the vocabulary goes with it. A learnt concept is an alias of itself.
  const Json concepts =
      db.query(R"(SELECT concept FROM mentions m JOIN aliases USING (concept) WHERE source = ?1 AND id = concept
                                    AND NOT EXISTS (SELECT 1 FROM mentions WHERE concept = m.concept AND source != ?1))",
               source)
          .texts();
  if (!concepts.items().empty()) {
    db.execute("DELETE FROM aliases WHERE concept IN (SELECT value FROM json_each(?))", concepts);
    db.execute(R"(DELETE FROM row_changes WHERE table_name = 'aliases'
                  AND coalesce(after, before) ->> 'concept' IN (SELECT value FROM json_each(?)))",
               concepts);
  }
  const Strings orphans = db.query(R"(SELECT DISTINCT memory FROM evidence e WHERE source = ?1
                                      AND NOT EXISTS (SELECT 1 FROM evidence WHERE memory = e.memory AND source != ?1))",
                                   source)
                              .texts();
  purge_memories(db, orphans);
  for (const char* sql : {"DELETE FROM evidence WHERE source = ?", "DELETE FROM entries WHERE id = ?",
                          "DELETE FROM turns WHERE source = ?",
                          "DELETE FROM row_changes WHERE row_id = ?1 OR coalesce(after, before) ->> 'source' = ?1"}) {
    db.execute(sql, source);
  }
  transaction.commit();
}

void purge_turn(Database& db, const Turn& turn) {
  Transaction transaction(db);
  purge_memories(db, db.query(R"(SELECT DISTINCT memory FROM evidence e WHERE source = ?1 AND turn = ?2
                                 AND NOT EXISTS (SELECT 1 FROM evidence WHERE memory = e.memory AND turn != ?2))",
                              turn.source, turn.id)
                         .texts());
  db.execute("DELETE FROM evidence WHERE source = ? AND turn = ?", turn.source, turn.id);
  db.execute("DELETE FROM turns WHERE id = ?", turn.id);
  db.execute("DELETE FROM entries WHERE id = ?", turn.source);
  db.execute(
      "DELETE FROM row_changes WHERE row_id = ?1 OR table_name = 'evidence' AND coalesce(after, before) ->> 'turn' = "
      "?2",
      turn.source, turn.id);
  db.execute("UPDATE sources SET extractor = 0 WHERE id = ?", turn.source);
  set_backups_hold_purged_text(db, true);
  transaction.commit();
}

void erase_purged_text(Database& db) {
  if (!db.in_transaction()) db.execute("PRAGMA wal_checkpoint(TRUNCATE)");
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
    if (db.integer("SELECT 1 FROM turns WHERE source = ?", member) != 0)
      warn(fmt::format("{} is private now: its stored text goes, with the memories that rest on it alone", member));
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

void purge_exchange_before(Database& db, const Turn& request) {
  std::vector<Turn> turns = turns_of(db, request.source);
  std::erase_if(turns, [&](const Turn& turn) { return turn.line >= request.line; });
  std::ranges::stable_sort(turns, std::greater(), &Turn::line);
  if (!turns.empty()) warn(fmt::format("{} asks not to remember a message, so that one goes", request.source));
  for (const Turn& turn : turns) {
    purge_turn(db, turn);
    if (turn.is_typed()) return;
  }
}

std::int64_t purge_excluded(Store& store) {
  Database& db = store.db();
  note_excluded_folders(store);
  Privacy privacy(store, Privacy::Use::erasing);
  for (const auto& project : all_projects(db)) {
    if (privacy.rules_in(project.root, project.id).folder_is_excluded) purge_project(db, project.id);
  }
  const std::int64_t count = purge_excluded_sources(store, privacy);
  redact_store_again(db);
  if (backups_hold_purged_text(db) && !db.in_transaction()) back_up_if_due(store);
  return count;
}

void note_rules_applied(Store& store, std::span<const Source> read) {
  Privacy privacy(store, Privacy::Use::erasing);
  Strings applied = load_state(store.db(), "privacy.applied").texts();
  std::set<const PrivacyRules*> seen;
  for (const Source& source : read) {
    const PrivacyRules& rules = privacy.rules_in(source.cwd, source.project);
    if (!seen.insert(&rules).second) continue;
    const std::string digest = digest_of(rules);
    add_once(applied, digest);
  }
  if (!read.empty()) save_state(store.db(), "privacy.applied", applied);
}

}  // namespace cm::index
