#include "index/regrouping.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"

namespace cm::index {
namespace {

// A transaction that stays out of the undo log: an undo must not put a memory back in another project.
class Regrouping {
 public:
  explicit Regrouping(Database& db)
      : db_(db), transaction_(db), last_logged_(db.integer("SELECT max(id) FROM row_changes")) {}

  void commit() {
    db_.execute("DELETE FROM row_changes WHERE id > ?", last_logged_);
    db_.execute(R"(UPDATE row_changes SET before = json_replace(before, '$.project', m.project),
                                          after = json_replace(after, '$.project', m.project)
                   FROM memories m WHERE table_name = 'memories' AND row_id = m.id
                   AND coalesce(after, before) ->> 'project' != m.project)");
    db_.execute(R"(UPDATE projects SET root = (SELECT min(root) FROM checkouts WHERE project = projects.id)
                   WHERE root IN (SELECT root FROM checkouts WHERE project != projects.id)
                   AND id IN (SELECT project FROM checkouts))");
    transaction_.commit();
  }

 private:
  Database& db_;
  Transaction transaction_;
  RowId last_logged_;
};

std::string columns_but(Database& db, std::string_view table, std::string_view own) {
  return join(db.query("SELECT name FROM pragma_table_info(?) WHERE name NOT IN ('id', ?)", table, own).texts(), ", ");
}

std::string copy_memory(Database& db, const std::string& id, const Project& into) {
  std::string copy = hash_hex(fmt::format("{}\n{}", id, into.id), 10);
  db.execute(fmt::format("INSERT INTO memories (id, project, {0}) SELECT ?, ?, {0} FROM memories WHERE id = ?",
                         columns_but(db, "memories", "project")),
             copy, into.id, id);
  db.execute(
      fmt::format("INSERT INTO decisions (memory, {0}) SELECT ?, {0} FROM decisions WHERE memory = ? ORDER BY id",
                  columns_but(db, "decisions", "memory")),
      copy, id);
  return copy;
}

// Where each sighting of a memory was made. One that was given by hand counts for the file that first held the line.
std::vector<std::pair<RowId, Path>> places_of_sightings(Database& db, const std::string& memory) {
  return db
      .query(R"(SELECT e.id, coalesce((SELECT cwd FROM sources WHERE id = e.source), nullif(e.file, ''),
                  (SELECT file FROM file_changes WHERE instr(after, e.quote) OR instr(after, m.value) ORDER BY id), '')
                FROM evidence e JOIN memories m ON m.id = e.memory WHERE m.id = ?)",
             memory)
      .all([](Rows& row) { return std::pair<RowId, Path>{row.integer(), row.text()}; });
}

}  // namespace

Project add_project(Database& db, const Path& root, const std::string& remote) {
  db.execute("INSERT INTO projects (root, remote) VALUES (?, ?)", root, remote);
  return {db.last_row_id(), root, remote};
}

void join_projects(Database& db, RowId from, RowId into) {
  Regrouping regrouping(db);
  const Strings tables = db.query(R"(SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
                                     WHERE t.sql LIKE 'CREATE TABLE%' AND c.name = 'project')")
                             .texts();
  for (const auto& table : tables) {
    db.execute(fmt::format("UPDATE OR REPLACE {} SET project = ? WHERE project = ?", table), into, from);
  }
  db.execute("DELETE FROM projects WHERE id = ?", from);
  regrouping.commit();
}

Project split_project(Database& db, const Project& from, const Path& root) {
  Regrouping regrouping(db);
  Project project = add_project(db, root, db.query("SELECT remote FROM checkouts WHERE root = ?", root).texts().at(0));
  for (const char* table : {"former_checkouts", "checkouts"}) {
    db.execute(fmt::format(R"(UPDATE {} SET project = ?1 WHERE project = ?2
                              AND (root = ?3 OR birth = (SELECT nullif(birth, '') FROM checkouts WHERE root = ?3)))",
                           table),
               project.id, from.id, root);
  }
  const Strings roots =
      db.query(
            "SELECT root FROM checkouts WHERE project = ?1 UNION SELECT root FROM former_checkouts WHERE project = ?1",
            project.id)
          .texts();
  const auto leaves = [&](const Path& place) {
    return place.is_absolute() &&
           std::ranges::any_of(roots, [&](const std::string& own) { return is_within(real_path(place), own); });
  };
  for (const auto& folder : db.query("SELECT DISTINCT cwd FROM sources WHERE project = ?", from.id).texts()) {
    if (leaves(folder))
      db.execute("UPDATE sources SET project = ? WHERE project = ? AND cwd = ?", project.id, from.id, folder);
  }
  for (const auto& folder : db.query("SELECT path FROM note_folders WHERE project = ?", from.id).texts()) {
    if (leaves(folder)) db.execute("UPDATE note_folders SET project = ? WHERE path = ?", project.id, folder);
  }
  for (const auto& id : db.query("SELECT id FROM memories WHERE project = ? AND scope != 'global'", from.id).texts()) {
    auto sightings = places_of_sightings(db, id);
    const size_t staying = std::erase_if(sightings, [&](const auto& seen) { return !leaves(seen.second); });
    if (sightings.empty()) continue;
    if (staying == 0) {
      db.execute("UPDATE memories SET project = ? WHERE id = ?", project.id, id);
      db.execute("UPDATE guards SET project = ? WHERE project = ? AND memory = ?", project.id, from.id, id);
      continue;
    }
    const std::string copy = copy_memory(db, id, project);
    for (const auto& seen : sightings) db.execute("UPDATE evidence SET memory = ? WHERE id = ?", copy, seen.first);
    db.execute(
        "UPDATE blocks SET state = replace(state, ?, ?) WHERE checkout IN (SELECT root FROM checkouts WHERE project = "
        "?)",
        id, copy, project.id);
  }
  db.execute("UPDATE checkpoints SET project = ?1 WHERE source IN (SELECT id FROM sources WHERE project = ?1)",
             project.id);
  regrouping.commit();
  return project;
}

void move_checkout(Database& db, const Path& from, const Path& to) {
  Regrouping regrouping(db);
  db.execute("UPDATE projects SET root = ?2 WHERE root = ?1 AND id = (SELECT project FROM checkouts WHERE root = ?1)",
             from, to);
  db.execute("UPDATE checkouts SET root = ?2 WHERE root = ?1", from, to);
  db.execute("UPDATE OR REPLACE state SET name = 'team_lines:' || ?2 WHERE name = 'team_lines:' || ?1", from, to);
  db.execute("UPDATE blocks SET checkout = ?2 WHERE checkout = ?1", from, to);
  for (const auto& [table, condition] :
       {std::pair{"blocks", "checkout = ?2"}, {"file_changes", "true"}, {"evidence", "turn = 0"}}) {
    db.execute(fmt::format("UPDATE OR REPLACE {} SET file = ?2 || substr(file, length(?1) + 1) "
                           "WHERE instr(file, ?1 || '/') = 1 AND {}",
                           table, condition),
               from, to);
  }
  regrouping.commit();
}

void forget_checkout(Database& db, const Path& root) {
  db.execute("DELETE FROM checkouts WHERE root = ?", root);
  db.execute("DELETE FROM blocks WHERE checkout = ?", root);
  db.execute("DELETE FROM state WHERE name = 'team_lines:' || ?", root);
}

}  // namespace cm::index
