#include "index/projects.h"

#include <algorithm>

namespace cm::index {
namespace {

Project read_project(Rows& row) {
  return {row.integer(), row.text(), row.text()};
}

Location read_location(Rows& row) {
  return {read_project(row), row.text()};
}

}  // namespace

std::optional<Project> find_project(Database& db, RowId id) {
  return db.query("SELECT id, root, remote FROM projects WHERE id = ?", id).first(read_project);
}

std::vector<Project> all_projects(Database& db) {
  return db.query("SELECT id, root, remote FROM projects ORDER BY root").all(read_project);
}

Strings roots_of(Database& db, RowId project) {
  return db.query("SELECT root FROM checkouts WHERE project = ? ORDER BY root", project).texts();
}

void enrol(Database& db, const Location& location) {
  db.execute("UPDATE checkouts SET enrolled = 1 WHERE root = ? AND NOT enrolled", location.checkout);
}

std::vector<Location> enrolled_locations(Database& db) {
  return db
      .query(R"(SELECT p.id, p.root, p.remote, c.root FROM checkouts c JOIN projects p ON p.id = c.project
                WHERE c.enrolled ORDER BY c.root)")
      .all(read_location);
}

bool is_enrolled(Database& db, RowId project) {
  return db.integer("SELECT 1 FROM checkouts WHERE project = ? AND enrolled", project) != 0;
}

Location working_location(Database& db, const Project& project) {
  const Strings roots = db.query("SELECT root FROM checkouts WHERE project = ? ORDER BY enrolled DESC, root != ?, root",
                                 project.id, project.root)
                            .texts();
  const auto existing = std::find_if(roots.begin(), roots.end(), [](const auto& root) { return is_folder(root); });
  return {project, existing == roots.end() ? project.root : Path(*existing)};
}

std::vector<Location> working_locations(Database& db) {
  std::vector<Location> locations;
  for (const auto& project : all_projects(db)) locations.push_back(working_location(db, project));
  return locations;
}

void save_block(Database& db, const BlockRecord& record) {
  db.execute(R"(INSERT INTO blocks VALUES (?1, ?2, ?3)
                ON CONFLICT DO UPDATE SET checkout = ?2, state = ?3 WHERE checkout != ?2 OR state != ?3)",
             record.file, record.checkout, record.state);
}

void remove_block(Database& db, const Path& file) {
  db.execute("DELETE FROM blocks WHERE file = ?", file);
}

std::vector<BlockRecord> blocks_of(Database& db, const Path& checkout, const Path& file) {
  return db
      .query("SELECT file, checkout, state FROM blocks WHERE checkout = ? AND ? IN ('', file) ORDER BY file", checkout,
             file)
      .all([](Rows& row) { return BlockRecord{row.text(), row.text(), row.json()}; });
}

}  // namespace cm::index
