#include "index/memories.h"

#include <algorithm>
#include <set>

#include "base/hash.h"
#include "base/unicode.h"

namespace cm::index {
namespace {

Rows select_memories(Database& db, std::string_view rest, const auto&... values) {
  return db.query(
      fmt::format(R"(SELECT id, project, scope, category, key, value, heading, verbatim, paths, added, decided,
                                   reason_code, reason, other, instruction, confidence, importance, reviewed, pinned, stated
                                 FROM memories m {})",
                  rest),
      values...);
}

InstructionLine instruction_from(const Json& json) {
  return {json["file"].text(), json["line"].integer(), json["text"].text()};
}

Memory read_memory(Rows& row) {
  return {.id = row.text(),
          .project = row.integer(),
          .scope = row.named<Scope>(),
          .category = row.named<Category>(),
          .key = row.text(),
          .value = row.text(),
          .heading = row.text(),
          .verbatim = row.text(),
          .paths = row.json().texts(),
          .added = row.integer(),
          .decided = row.integer(),
          .standing = {.reason = row.named<Reason>(),
                       .explanation = row.text(),
                       .other = row.text(),
                       .instruction = instruction_from(row.json()),
                       .confidence = row.number(),
                       .importance = row.small_integer(),
                       .reviewed = row.flag(),
                       .pinned = row.flag(),
                       .stated = row.integer()}};
}

std::vector<Evidence> select_sightings(Database& db, std::string_view condition, std::string_view memory) {
  return db
      .query(fmt::format(R"(SELECT source, origin, file, line, quote, time, turn, grade, confidence, doubt, supersedes,
                              contradicts FROM evidence WHERE {} ORDER BY time, memory != ?1, id)",
                         condition),
             memory)
      .all([](Rows& row) {
        return Evidence{row.text(),   row.named<Origin>(), row.text(),         row.integer(),
                        row.text(),   row.integer(),       row.integer(),      row.named<Grade>(),
                        row.number(), row.text(),          row.json().texts(), row.text()};
      });
}

std::string comparable_wording(std::string_view value) {
  return std::string(without_full_stop(fold(one_line(value))));
}

// The row of the memory's sighting of that turn, with its grade.
std::optional<std::pair<RowId, Grade>> stored_sighting(Database& db, std::string_view memory, const Evidence& seen) {
  return db
      .query("SELECT id, grade FROM evidence WHERE memory = ?1 AND source = ?2 AND iif(?3, turn = ?3, quote = ?4)",
             memory, seen.source, seen.turn, seen.quote)
      .first([](Rows& row) { return std::pair<RowId, Grade>{row.integer(), row.named<Grade>()}; });
}

}  // namespace

std::string memory_id(Database& db, const Project& project, std::string_view value) {
  std::string seed =
      (project.remote.empty() ? project.root.filename().string() : project.remote) + "\n" + comparable_wording(value);
  // Two projects can share a folder's name.
  for (;; seed += "\n" + project.root.string()) {
    std::string id = hash_hex(seed, 10);
    if (db.integer("SELECT 1 FROM memories WHERE id = ? AND project != ?", id, project.id) == 0) return id;
  }
}

void save_wording(Database& db, const Memory& memory) {
  // An upsert and not a REPLACE, so that the row keeps its place and the log sees one change.
  db.execute(
      R"(INSERT INTO memories (id, project, scope, category, key, value, heading, verbatim, paths, added, decided,
                                      status, reason, other, confidence, importance, reviewed, pinned, stated)
                VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?10, 'pending', '', '', 0, 1, 0, 0, 0)
                ON CONFLICT DO UPDATE SET project = ?2, scope = ?3, category = ?4, key = ?5, value = ?6, heading = ?7,
                  verbatim = ?8, paths = ?9)",
      memory.id, memory.project, memory.scope, memory.category, memory.key, memory.value, memory.heading,
      memory.verbatim, Json(memory.paths), now());
}

void save_standing(Database& db, std::string_view memory, const Standing& standing) {
  const InstructionLine& line = standing.instruction;
  db.execute(
      R"(UPDATE memories SET decided = iif(status = ?2, decided, ?12), status = ?2, reason_code = ?3, reason = ?4,
                  other = ?5, instruction = ?6, confidence = ?7, importance = ?8, reviewed = ?9, pinned = ?10, stated = ?11
                WHERE id = ?1 AND (status, reason_code, reason, other, instruction, confidence, importance, reviewed,
                                   pinned, stated) != (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11))",
      memory, standing.status(), standing.reason, standing.explanation, standing.other,
      line.file.empty() ? Json()
                        : Json::object({{"file", line.file.native()}, {"line", line.line}, {"text", line.text}}),
      standing.confidence, standing.importance, standing.reviewed, standing.pinned, standing.stated, now());
}

std::optional<Memory> find_memory(Database& db, std::string_view id) {
  return select_memories(db, "WHERE id = ?", id).first(read_memory);
}

std::vector<Memory> list_memories(Database& db, std::optional<RowId> project) {
  if (!project) return select_memories(db, "ORDER BY rowid").all(read_memory);
  return select_memories(db, "WHERE project = ? ORDER BY rowid", *project).all(read_memory);
}

std::vector<Memory> global_memories(Database& db) {
  return select_memories(db, "WHERE scope = 'global' ORDER BY rowid").all(read_memory);
}

std::vector<Memory> memories_with_global(Database& db, std::optional<RowId> project) {
  std::vector<Memory> memories = list_memories(db, project);
  for (auto& memory : global_memories(db)) {
    if (project && memory.project != *project) memories.push_back(std::move(memory));
  }
  return memories;
}

std::vector<Memory> memories_by_prefix(Database& db, std::string_view start) {
  return select_memories(db, "WHERE id >= ?1 AND id < ?1 || '~'", start).all(read_memory);
}

std::optional<Memory> memory_with_wording(Database& db, const Project& project, std::string_view value) {
  auto memory = find_memory(db, memory_id(db, project, value));
  if (memory && comparable_wording(memory->value) == comparable_wording(value)) return memory;
  // An edit or a new remote parts an id from its wording.
  return select_memories(db, "WHERE project = ? AND value = ? COLLATE NOCASE ORDER BY status != 'active', id",
                         project.id, value)
      .first(read_memory);
}

std::optional<Memory> memory_worded(Database& db, RowId project, std::string_view value) {
  auto usual =
      select_memories(db, "WHERE project = ?1 AND value = ?2 COLLATE NOCASE AND value = ?2 AND status = 'active'",
                      project, value)
          .first(read_memory);
  if (usual) return usual;
  return select_memories(db, R"(WHERE (project = ?1 OR scope = 'global') AND (value = ?2 OR EXISTS (
                                  SELECT 1 FROM row_changes WHERE row_id = +m.id AND before ->> 'value' = ?2))
                                ORDER BY value != ?2, status != 'active' LIMIT 1)",
                         project, value)
      .first(read_memory);
}

Strings earlier_wordings(Database& db, RowId project) {
  return db
      .query(R"(SELECT DISTINCT before ->> 'value' FROM memories m JOIN row_changes ON row_id = +m.id
                WHERE project = ? AND m.id IN (SELECT memory FROM decisions) AND before ->> 'value' != value)",
             project)
      .texts();
}

std::string explanation_in_words(Database& db, const Standing& standing) {
  const auto other = standing.explanation.ends_with(standing.other) ? find_memory(db, standing.other) : std::nullopt;
  return other ? replace_all(standing.explanation, other->id, '"' + other->value + '"') : standing.explanation;
}

void add_sighting(Database& db, std::string_view memory, const Evidence& sighting) {
  const auto stored = stored_sighting(db, memory, sighting);
  if (!stored) {
    db.execute("INSERT INTO evidence VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", memory, sighting.source,
               sighting.origin, sighting.file, sighting.line, sighting.quote, sighting.time, sighting.turn,
               sighting.grade, sighting.confidence, sighting.doubt, Json(sighting.supersedes), sighting.contradicts);
  } else if (stored->second <= sighting.grade) {
    db.execute(
        R"(UPDATE evidence SET origin = ?1, quote = ?2, time = max(time, ?3), grade = ?4, confidence = ?5, doubt = ?6,
                    supersedes = ?7, contradicts = ?8 WHERE id = ?9 AND (grade != ?4 OR confidence < ?5 OR time < ?3))",
        sighting.origin, sighting.quote, sighting.time, sighting.grade, sighting.confidence, sighting.doubt,
        Json(sighting.supersedes), sighting.contradicts, stored->first);
  }
}

bool has_sighting(Database& db, std::string_view memory, const Evidence& sighting) {
  return stored_sighting(db, memory, sighting).has_value();
}

// What was published keeps enough confidence to be near the top of the inbox.
void outdate_rules_sightings(Database& db, std::string_view source) {
  db.execute(R"(UPDATE evidence SET grade = 'guess', confidence = iif(grade = 'order', 0.95, 0)
                WHERE source = ? AND turn != 0 AND grade IN ('guess', 'fix', 'works', 'order') AND confidence > 0)",
             source);
}

std::vector<Evidence> sightings_of(Database& db, std::string_view memory) {
  return select_sightings(db, "memory = ?1", memory);
}

std::vector<Evidence> evidence_of(Database& db, std::string_view memory) {
  std::vector<Evidence> evidence = select_sightings(
      db, "memory IN (SELECT ?1 UNION SELECT id FROM memories WHERE other = ?1 AND reason_code = 'repeats')", memory);
  std::set<RowId> turns;
  std::erase_if(evidence, [&](const Evidence& piece) { return piece.turn != 0 && !turns.insert(piece.turn).second; });
  return evidence;
}

void add_decision(Database& db, const Decision& decision) {
  db.execute(R"(INSERT INTO decisions SELECT NULL, ?1, ?2, ?3, ?4, ?5
                WHERE NOT EXISTS (SELECT 1 FROM decisions WHERE memory = ?1 AND deed = ?2 AND time = ?3))",
             decision.memory, decision.deed, decision.time, decision.detail, Json(decision.beside));
}

std::vector<Decision> decisions_of(Database& db, std::string_view memory) {
  return db.query("SELECT memory, deed, time, detail, beside FROM decisions WHERE memory = ? ORDER BY time, id", memory)
      .all([](Rows& row) {
        return Decision{row.text(), row.named<Deed>(), row.integer(), row.text(), row.json().texts()};
      });
}

void note_absence(Database& db, const Absence& absence) {
  db.execute(R"(INSERT INTO absences VALUES (?1, ?2, ?3, ?4)
                ON CONFLICT DO UPDATE SET name = ?3, time = ?4 WHERE (name, time) != (?3, ?4))",
             absence.memory, absence.reason, absence.name, absence.time);
}

void clear_absence(Database& db, std::string_view memory, Reason reason) {
  db.execute("DELETE FROM absences WHERE memory = ? AND reason_code = ?", memory, reason);
}

std::vector<Absence> absences_of(Database& db, std::string_view memory) {
  return db.query("SELECT * FROM absences WHERE memory = ?", memory).all([](Rows& row) {
    return Absence{row.text(), row.named<Reason>(), row.text(), row.integer()};
  });
}

void erase_memories(Database& db) {
  db.execute_script("DELETE FROM evidence; DELETE FROM memories");
}

}  // namespace cm::index
