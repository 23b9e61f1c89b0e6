#include "index/memories.h"

#include "base/hash.h"
#include "base/unicode.h"
#include "index/record_json.h"

namespace cm::index {
namespace {

Memory read_memory(Rows& row) {
  return {.id = row.text(),
          .project = row.integer(),
          .scope = row.named<Scope>(),
          .category = row.named<Category>(),
          .key = row.text(),
          .value = row.text(),
          .confidence = row.number(),
          .importance = row.small_integer(),
          .status = row.named<Status>(),
          .reason = row.text(),
          .superseded_by = row.text(),
          .held = row.flag(),
          .reviewed = row.flag(),
          .pinned = row.flag(),
          .heading = row.text(),
          .verbatim = row.text(),
          .paths = row.json().texts(),
          .stated = row.integer(),
          .decided = row.integer()};
}

Evidence read_evidence(Rows& row) {
  return {row.text(), row.named<Origin>(), row.text(), row.integer(), row.text(), row.integer(), row.integer()};
}

}  // namespace

std::string memory_id(Database& db, const Project& project, std::string_view value) {
  std::string wording = fold(one_line(value));
  if (wording.ends_with('.')) wording.pop_back();
  std::string seed = (project.remote.empty() ? project.root.filename().string() : project.remote) + "\n" + wording;
  // Two projects can share a folder's name.
  for (;; seed += "\n" + project.root.string()) {
    std::string id = hash_hex(seed, 10);
    if (db.integer("SELECT 1 FROM memories WHERE id = ? AND project != ?", id, project.id) == 0) return id;
  }
}

void save_memory(Database& db, const Memory& memory) {
  // An upsert and not a REPLACE, so that the row keeps its place and the log sees one change.
  db.execute(
      R"(INSERT INTO memories VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19)
                ON CONFLICT DO UPDATE SET project = ?2, scope = ?3, category = ?4, key = ?5, value = ?6, confidence = ?7,
                  importance = ?8, status = ?9, reason = ?10, superseded_by = ?11, held = ?12, reviewed = ?13,
                  pinned = ?14, heading = ?15, verbatim = ?16, paths = ?17, stated = ?18, decided = ?19)",
      memory.id, memory.project, memory.scope, memory.category, memory.key, memory.value, memory.confidence,
      memory.importance, memory.status, memory.reason, memory.superseded_by, memory.held, memory.reviewed,
      memory.pinned, memory.heading, memory.verbatim, Json(memory.paths), memory.stated, memory.decided);
}

std::optional<Memory> find_memory(Database& db, std::string_view id) {
  return db.query("SELECT * FROM memories WHERE id = ?", id).first(read_memory);
}

std::vector<Memory> list_memories(Database& db, std::optional<RowId> project) {
  if (!project) return db.query("SELECT * FROM memories ORDER BY rowid").all(read_memory);
  return db.query("SELECT * FROM memories WHERE project = ? ORDER BY rowid", *project).all(read_memory);
}

std::vector<Memory> global_memories(Database& db) {
  return db.query("SELECT * FROM memories WHERE scope = 'global' ORDER BY rowid").all(read_memory);
}

std::vector<Memory> memories_by_prefix(Database& db, std::string_view start) {
  return db.query("SELECT * FROM memories WHERE id >= ?1 AND id < ?1 || '~'", start).all(read_memory);
}

std::optional<Memory> memory_worded(Database& db, RowId project, std::string_view value) {
  return db
      .query(R"(SELECT * FROM memories m WHERE (project = ?1 OR scope = 'global') AND (value = ?2 OR EXISTS (
                  SELECT 1 FROM row_changes WHERE row_id = +m.id AND before ->> 'value' = ?2))
                ORDER BY value != ?2, status != 'active' LIMIT 1)",
             project, value)
      .first(read_memory);
}

void change_status(Database& db, Memory& memory, Status status, std::string reason) {
  memory.status = status;
  memory.reason = std::move(reason);
  memory.decided = now();
  if (status != Status::pending) memory.held = false;
  if (status != Status::superseded) memory.superseded_by.clear();
  save_memory(db, memory);
}

bool add_evidence(Database& db, std::string_view memory, const Evidence& evidence) {
  return db.execute(R"(INSERT INTO evidence SELECT NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8 WHERE NOT EXISTS (
                         SELECT 1 FROM evidence WHERE memory = ?1 AND source = ?2 AND iif(?8, turn = ?8, quote = ?6)))",
                    memory, evidence.source, evidence.origin, evidence.file, evidence.line, evidence.quote,
                    evidence.time, evidence.turn) > 0;
}

bool is_known_evidence(Database& db, const Evidence& evidence) {
  return db.integer("SELECT 1 FROM evidence WHERE source = ? AND turn = ? AND quote = ?", evidence.source,
                    evidence.turn, evidence.quote) != 0;
}

std::vector<Evidence> evidence_of(Database& db, std::string_view memory) {
  return db
      .query("SELECT source, origin, file, line, quote, time, turn FROM evidence WHERE memory = ? ORDER BY time, id",
             memory)
      .all(read_evidence);
}

namespace {

Blocked read_blocked(Rows& row) {
  Blocked blocked{.id = row.text(), .project = row.integer()};
  const Json candidate = row.json();
  const Json evidence = candidate["evidence"];
  blocked.candidate = candidate_from_json(candidate);
  blocked.candidate.evidence = {.source = evidence["source"].text(),
                                .origin = from_name<Origin>(evidence["origin"].text()).value_or(Origin::agent),
                                .file = evidence["file"].text(),
                                .line = evidence["line"].integer(),
                                .quote = evidence["quote"].text(),
                                .time = parse_time(evidence["time"].text()).value_or(0),
                                .turn = evidence["turn"].integer()};
  blocked.matches = row.json();
  blocked.time = row.integer();
  return blocked;
}

}  // namespace

void add_blocked(Database& db, const Blocked& blocked) {
  const Evidence& evidence = blocked.candidate.evidence;
  db.execute("INSERT OR IGNORE INTO blocked VALUES (?, ?, ?, ?, ?, ?)", blocked.id, blocked.project, evidence.source,
             to_json(blocked.candidate).set("evidence", to_json(evidence).set("turn", evidence.turn)), blocked.matches,
             blocked.time);
}

void remove_blocked(Database& db, std::string_view id) {
  db.execute("DELETE FROM blocked WHERE id = ?", id);
}

std::vector<Blocked> list_blocked(Database& db, std::optional<RowId> project) {
  return db
      .query("SELECT id, project, candidate, matches, time FROM blocked WHERE ? OR project = ? ORDER BY rowid",
             !project, project.value_or(0))
      .all(read_blocked);
}

void erase_memories(Database& db) {
  db.execute_script("DELETE FROM evidence; DELETE FROM memories; DELETE FROM blocked");
}

void save_guard(Database& db, const Guard& guard) {
  db.execute("INSERT OR REPLACE INTO guards VALUES (?, ?, ?, ?)", guard.project, guard.command,
             guard.memory.empty() ? guard.rule : "", guard.memory);
}

std::vector<Guard> list_guards(Database& db, std::optional<RowId> project) {
  return db
      .query(R"(SELECT g.project, command, coalesce(value, rule), memory FROM guards g LEFT JOIN memories ON id = memory
                WHERE (? OR g.project IN (0, ?)) AND (memory = '' OR status = 'active'))",
             !project, project.value_or(0))
      .all([](Rows& row) { return Guard{row.integer(), row.text(), row.text(), row.text()}; });
}

void remove_guard(Database& db, const Guard& guard) {
  db.execute("DELETE FROM guards WHERE project = ? AND command = ?", guard.project, guard.command);
}

}  // namespace cm::index
