#include "index/projects.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/git.h"
#include "base/resources.h"

namespace cm::index {
namespace {

Project read_project(Rows& row) {
  return {row.integer(), row.text(), row.text()};
}

Location read_location(Rows& row) {
  return {read_project(row), row.text()};
}

// Tools put linked working trees in these folders of the repository, so the name alone tells where one belongs.
std::optional<Path> owner_by_convention(const Path& folder) {
  const std::string& name = folder.native();
  static const Strings nests = list_resource("data/read/worktree_folders.txt");
  for (const std::string& nest : nests) {
    if (const size_t at = name.find(nest); at != std::string::npos && at > 0) return name.substr(0, at);
  }
  return std::nullopt;
}

// The nearest root at or above the folder that owns its subfolders. Home owns none: it may be a dotfiles repository.
std::optional<Location> known_location(Database& db, const Path& folder, const Path& home) {
  for (Path root = folder; root != root.parent_path() && (root == folder || root != home); root = root.parent_path()) {
    auto location =
        db.query(R"(SELECT p.id, p.root, p.remote, c.root FROM checkouts c JOIN projects p ON p.id = c.project
                                WHERE c.root = ? AND (c.is_repository OR c.enrolled))",
                 root)
            .first(read_location);
    if (location) return location;
  }
  return std::nullopt;
}

// Whether the repository at `root` began as a clone of `remote`. One whose remote was only renamed did not.
bool was_cloned_from(const Path& root, const std::string& remote) {
  constexpr std::string_view sign = "\tclone: from ";
  const std::string log = read_if_exists(root / ".git/logs/HEAD").value_or("");
  const std::string_view first = std::string_view(log).substr(0, log.find('\n'));
  const size_t at = first.find(sign);
  return at != std::string_view::npos && normalise_remote(first.substr(at + sign.size())) == remote;
}

void merge_projects(Database& db, RowId from, RowId into) {
  const Strings tables = db.query(R"(SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
                                     WHERE t.sql LIKE 'CREATE TABLE%' AND c.name = 'project')")
                             .texts();
  for (const auto& table : tables) {
    db.execute(fmt::format("UPDATE OR REPLACE {} SET project = ? WHERE project = ?", table), into, from);
  }
  db.execute("DELETE FROM projects WHERE id = ?", from);
}

}  // namespace

Location ProjectFinder::locate(const Path& folder, std::string_view remote_hint) {
  const std::pair question(folder, normalise_remote(remote_hint));
  if (const auto known = answers_.find(question); known != answers_.end()) return known->second;
  // A transcript from Windows has a cwd that is no path here, and must not be read as relative to ours.
  Location location = folder.is_absolute() ? locate_uncached(real_path(folder), question.second)
                                           : Location{identify({folder}, question.second, false), folder};
  return answers_[question] = location;
}

Location ProjectFinder::locate_uncached(const Path& folder, const std::string& remote_hint) {
  const Path& home = store_.places.home;
  auto checkout = Checkout::containing(folder);
  if (checkout && checkout->root == home && folder != home) checkout.reset();
  const auto known = known_location(store_.db(), folder, home);
  const bool known_is_nearer =
      known && checkout && !is_folder(known->checkout) && is_within(known->checkout, checkout->root);

  if (checkout && !known_is_nearer) {
    if (checkout->root != folder) return locate(checkout->root);
    std::vector<Path> roots = checkout->linked_roots();
    roots.insert(roots.begin(), {checkout->main_root(), checkout->root});
    return {identify(roots, checkout->remote(), true), checkout->root};
  }
  if (known) return *known;
  if (const auto owner = owner_by_convention(folder)) return locate(*owner, remote_hint);
  return {identify({folder}, remote_hint, !remote_hint.empty()), folder};
}

Project ProjectFinder::identify(const std::vector<Path>& roots, const std::string& remote, bool is_repository) {
  Database& db = store_.db();
  // All that were taken for projects of their own and turn out to be this one; the one with this remote leads.
  std::vector<Project> same =
      db.query("SELECT id, root, remote FROM projects WHERE remote = ?1 AND ?1 != ''", remote).all(read_project);
  size_t known_roots = 0;
  std::vector<Path> reused;  // folders that held another repository before
  for (const auto& root : roots) {
    Rows row = db.query(
        "SELECT p.id, p.root, p.remote, c.is_repository FROM checkouts c JOIN projects p ON p.id = c.project WHERE "
        "c.root = ?",
        root);
    if (!row.next()) continue;
    const Project other = read_project(row);
    if (!remote.empty() && !other.remote.empty() && other.remote != remote && was_cloned_from(roots.front(), remote)) {
      reused.push_back(root);
      continue;
    }
    if (row.flag() || !is_repository) ++known_roots;
    if (std::none_of(same.begin(), same.end(), [&](const auto& p) { return p.id == other.id; })) same.push_back(other);
  }
  Project project = same.empty() ? Project{.root = roots.front()} : same.front();
  const bool learns_remote = project.remote.empty() && !remote.empty();
  if (learns_remote) project.remote = remote;
  const bool nothing_new = same.size() == 1 && known_roots == roots.size() && !learns_remote;
  if (nothing_new || store_.access() == Access::read) return project;

  Transaction transaction(db);
  for (const auto& root : reused) db.execute("DELETE FROM checkouts WHERE root = ?", root);
  if (same.empty()) {
    db.execute("INSERT INTO projects (root, remote) VALUES (?, ?)", project.root, project.remote);
    project.id = db.last_row_id();
  }
  db.execute("UPDATE projects SET remote = ? WHERE id = ?", project.remote, project.id);
  for (const auto& other : same) {
    if (other.id == project.id) continue;
    merge_projects(db, other.id, project.id);
    answers_.clear();
  }
  for (const auto& root : roots) {
    db.execute(R"(INSERT INTO checkouts (root, project, is_repository) VALUES (?, ?, ?)
                  ON CONFLICT DO UPDATE SET is_repository = max(is_repository, excluded.is_repository))",
               root, project.id, is_repository);
  }
  transaction.commit();
  return project;
}

std::optional<Project> find_project(Database& db, RowId id) {
  return db.query("SELECT id, root, remote FROM projects WHERE id = ?", id).first(read_project);
}

std::vector<Project> all_projects(Database& db) {
  return db.query("SELECT id, root, remote FROM projects ORDER BY root").all(read_project);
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

void save_block(Database& db, const BlockRecord& record) {
  db.execute(R"(INSERT INTO blocks VALUES (?1, ?2, ?3)
                ON CONFLICT DO UPDATE SET checkout = ?2, state = ?3 WHERE checkout != ?2 OR state != ?3)",
             record.file, record.checkout, record.state);
}

void remove_block(Database& db, const Path& file) {
  db.execute("DELETE FROM blocks WHERE file = ?", file);
}

std::vector<BlockRecord> blocks_of(Database& db, const Path& checkout) {
  return db.query("SELECT file, checkout, state FROM blocks WHERE checkout = ? ORDER BY file", checkout)
      .all([](Rows& row) { return BlockRecord{row.text(), row.text(), row.json()}; });
}

}  // namespace cm::index
