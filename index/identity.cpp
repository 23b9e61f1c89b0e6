// Which project a folder belongs to. A repository is known by when its .git was made, which a rename keeps and a new
// clone does not; a remote makes several repositories one project for as long as they share it. In doubt they stay
// apart.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/birth.h"
#include "base/error.h"
#include "base/git.h"
#include "base/resources.h"
#include "index/projects.h"
#include "index/regrouping.h"

namespace cm::index {
namespace {

Birth birth_at(const Path& root) {
  const auto checkout = Checkout::at(root);
  return birth_of(checkout ? checkout->common_folder : root);
}

// A repository or a plain folder, as it is now.
struct Tree {
  Path root;
  std::optional<Checkout> repository;
  std::string remote;
  Birth birth;
};

// A working tree as it was last seen.
struct Seen {
  Path root;
  RowId project = 0;
  std::string birth;
  std::string remote;
  bool is_linked = false;
  bool enrolled = false;
};

template <typename... Values>
std::vector<Seen> seen_where(Database& db, std::string_view condition, const Values&... values) {
  return db
      .query(fmt::format("SELECT root, project, birth, remote, is_linked, enrolled FROM checkouts WHERE {}", condition),
             values...)
      .all([](Rows& row) { return Seen{row.text(), row.integer(), row.text(), row.text(), row.flag(), row.flag()}; });
}

std::optional<Seen> seen_at(Database& db, const Path& root) {
  const std::vector<Seen> found = seen_where(db, "root = ?", root);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

// The repository, if it still lies where it was seen.
std::optional<Checkout> still_there(const Seen& seen) {
  auto checkout = Checkout::at(seen.root);
  return checkout && (seen.birth.empty() || birth_of(checkout->common_folder).mark == seen.birth) ? checkout
                                                                                                  : std::nullopt;
}

// The addresses that `ours` fetches from or pushes to, and `theirs` does not.
Strings addresses_only_of(const Checkout& ours, const Checkout& theirs) {
  const auto addresses_of = [](const Checkout& checkout) {
    const std::string listed = checkout.git_line({"config", "--local", "--get-regexp", R"(^remote\..*\.(push)?url$)"});
    Strings addresses;
    for (const auto line : split_lines(listed)) addresses.push_back(normalise_remote(line.substr(line.find(' ') + 1)));
    return addresses;
  };
  Strings own = addresses_of(ours);
  if (own.size() < 2) return {};
  for (const auto& address : addresses_of(theirs)) std::erase(own, address);
  return own;
}

// Clones of a starter may keep it as their origin. Once two have each added an address, one goes by "origin + address".
Tree tree_of(Database& db, const Checkout& checkout) {
  Tree tree{checkout.main_root(), checkout, checkout.remote(), birth_of(checkout.common_folder)};
  if (tree.remote.empty()) return tree;
  const std::string extended = tree.remote + " + ";
  for (const Seen& self : seen_where(db, "instr(remote, ?) = 1 AND birth = ?", extended, tree.birth.mark)) {
    if (tree.birth.mark.empty() && self.root != tree.root) continue;
    tree.remote = self.remote;
    return tree;
  }
  for (const Seen& seen : seen_where(db, "remote = ? AND root != ? AND NOT is_linked", tree.remote, tree.root)) {
    const auto other = still_there(seen);
    const Strings own = other ? addresses_only_of(checkout, *other) : Strings();
    if (!other || own.empty() || other->remote() != tree.remote || addresses_only_of(*other, checkout).empty())
      continue;
    tree.remote = extended + own.front();
    break;
  }
  return tree;
}

// A remote's name leaves out the scheme and the port, so two servers may share it. Their histories tell them apart.
bool are_strangers(const Checkout& a, const Checkout& b) {
  const Strings address = {"config", "remote.origin.url"};
  if (a.git(address) == b.git(address)) return false;
  const auto lacks_start_of = [](const Checkout& one, const Checkout& other) {
    const std::string start = other.git_line({"rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"});
    return !start.empty() && !is_file(one.common_folder / "shallow") && !one.git({"cat-file", "-e", start});
  };
  return lacks_start_of(a, b) && lacks_start_of(b, a);
}

// Why HEAD moved, latest first. Each line opens with a tab.
std::string moves_of_head(const Checkout& checkout) {
  return checkout.git({"reflog", "show", "--format=%x09%gs", "HEAD", "--"}).value_or("");
}

// Whether the repository began as a clone of its present remote. One whose remote was only renamed did not.
bool was_cloned_from_its_remote(const Tree& tree) {
  constexpr std::string_view sign = "\tclone: from ";
  const auto checkout = Checkout::containing(tree.root);
  const std::string log = checkout ? moves_of_head(*checkout) : "";
  const std::string_view first = log.empty() ? std::string_view() : split_lines(log).back();
  const size_t at = first.find(sign);
  return at != std::string_view::npos && normalise_remote(first.substr(at + sign.size())) == tree.remote;
}

bool holds_its_lines(Database& db, const Seen& seen) {
  return std::ranges::any_of(blocks_of(db, seen.root), [&](const BlockRecord& block) {
    return is_file(block.file) &&
           db.integer("SELECT 1 FROM memories WHERE project = ? AND status = 'active' AND instr(?, value)",
                      seen.project, read_file(block.file)) != 0;
  });
}

// Whether what lies at a path is what was seen there.
bool is_same_tree(Database& db, const Seen& seen, const Tree& tree) {
  if (seen.birth.empty() || tree.birth.mark.empty())
    return seen.remote.empty() || seen.remote == tree.remote || !was_cloned_from_its_remote(tree);
  // The second is a folder before `git init`.
  if (seen.birth == tree.birth.mark || seen.birth == birth_of(tree.root).mark) return true;
  // Restored from a backup.
  return seen.remote.empty() && tree.remote.empty() && holds_its_lines(db, seen);
}

// The project of the other clones of the tree's remote, or 0.
RowId project_of_remote(Database& db, const Tree& tree) {
  const std::string& remote = tree.remote;
  if (remote.empty()) return 0;
  for (const Seen& seen : seen_where(db, "remote = ? AND NOT is_linked ORDER BY project", remote)) {
    const auto checkout = still_there(seen);
    if (checkout && tree.repository && are_strangers(*checkout, *tree.repository)) continue;
    if (!checkout || checkout->remote() == remote) return seen.project;
  }
  return db.integer("SELECT id FROM projects WHERE remote = ? AND id NOT IN (SELECT project FROM checkouts)", remote);
}

// Whether another clone of the old remote stays behind, now that this one has a new one.
bool leaves_a_clone(Database& db, const Seen& self, const Tree& tree) {
  if (self.remote.empty()) return false;
  const auto others = seen_where(db, "project = ? AND remote = ? AND root != ? AND NOT is_linked", self.project,
                                 self.remote, self.root);
  return std::ranges::any_of(others, [&](const Seen& other) {
    const auto checkout = still_there(other);
    if (!checkout) return !other.birth.empty() && other.birth != tree.birth.mark;
    return checkout->main_root() != tree.root && (tree.remote.empty() || checkout->remote() != tree.remote);
  });
}

void note_departure(Database& db, const Seen& seen) {
  const Birth successor = birth_at(seen.root);
  db.execute("INSERT INTO former_checkouts VALUES (?, ?, ?, ?)", seen.root, seen.project, seen.birth,
             successor.mark > seen.birth ? successor.time : now());
}

// Another has taken the path. The old one's record moves to a name that no folder has, until it turns up elsewhere.
void vacate(Database& db, const Seen& seen) {
  note_departure(db, seen);
  if (seen.is_linked) return forget_checkout(db, seen.root);
  db.execute("UPDATE checkouts SET enrolled = 0 WHERE root = ?", seen.root);
  move_checkout(db, seen.root, fmt::format("{} (former {})", seen.root.string(), db.last_row_id()));
}

// Without those whose path has since gone to something else.
std::vector<Path> linked_trees(const Tree& tree) {
  std::vector<Path> roots = tree.repository ? tree.repository->linked_roots() : std::vector<Path>();
  if (tree.repository && tree.repository->root != tree.root) roots.push_back(tree.repository->root);
  std::erase_if(roots, [&](const Path& root) {
    const auto checkout = Checkout::at(root);
    return is_folder(root) && !(checkout && checkout->common_folder == tree.repository->common_folder);
  });
  return roots;
}

void record_trees(Database& db, const Tree& tree, RowId project) {
  const auto record = [&](const Path& root) {
    db.execute(
        R"(INSERT INTO checkouts (root, project, is_repository, birth, remote, is_linked) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                  ON CONFLICT DO UPDATE SET project = ?2, is_repository = max(is_repository, ?3),
                                            birth = iif(?4 = '', birth, ?4), remote = ?5, is_linked = ?6)",
        root, project, tree.repository || !tree.remote.empty(), tree.birth.mark, tree.remote, root != tree.root);
  };
  record(tree.root);
  for (const Path& root : linked_trees(tree)) {
    if (const auto seen = seen_at(db, root); seen && seen->project != project && seen->birth != tree.birth.mark) {
      if (!is_folder(root) && !seen->birth.empty()) continue;
      // It was taken for a project of its own while it could not be looked at.
      const bool was_lost = seen->birth.empty() && seen->remote.empty();
      was_lost ? join_projects(db, seen->project, project) : vacate(db, *seen);
    }
    record(root);
  }
}

bool is_on_record(Database& db, const Seen& seen, const Tree& tree) {
  return seen.root == tree.root && seen.remote == tree.remote &&
         (tree.birth.mark.empty() || seen.birth == tree.birth.mark) &&
         std::ranges::all_of(linked_trees(tree), [&](const Path& root) {
           const auto linked = seen_at(db, root);
           return linked && linked->project == seen.project && linked->birth == seen.birth;
         });
}

Project identify(Store& store, Tree tree) {
  Database& db = store.db();
  const auto here = seen_at(db, tree.root);
  const auto born =
      seen_where(db, "birth = ?1 AND ?1 != '' AND NOT is_linked ORDER BY root != ?2", tree.birth.mark, tree.root);
  std::optional<Seen> self = born.empty() ? std::nullopt : std::optional(born.front());
  if (!self && here && is_same_tree(db, *here, tree)) self = here;
  // Only a git that answers can say that the remote has changed.
  if (self && !self->remote.empty() && self->remote != tree.remote &&
      !(tree.repository && tree.repository->git({"rev-parse", "--git-dir"}))) {
    tree.remote = self->remote;
  }
  const auto project_or_new = [&](RowId id) {
    return find_project(db, id).value_or(Project{0, tree.root, tree.remote});
  };
  if (self && is_on_record(db, *self, tree)) return project_or_new(self->project);

  const bool has_new_remote = !self || self->remote != tree.remote;
  const bool leaves = self && has_new_remote && leaves_a_clone(db, *self, tree);
  const RowId kin = has_new_remote ? project_of_remote(db, tree) : 0;
  if (store.access() == Access::read) return project_or_new(self && !leaves ? self->project : kin);

  Transaction transaction(db);
  RowId project = self ? self->project : kin;
  const bool is_replaced = here && !(self && self->root == tree.root);
  if (is_replaced) here->project == project ? forget_checkout(db, tree.root) : vacate(db, *here);
  // A folder that is mounted twice has not moved.
  if (self && self->root != tree.root && birth_at(self->root).mark != self->birth) {
    note_departure(db, *self);
    move_checkout(db, self->root, tree.root);
  }
  if (project == 0) project = add_project(db, tree.root, tree.remote).id;
  record_trees(db, tree, project);
  if (is_replaced && here->project == project && here->enrolled) enrol(db, {{}, tree.root});
  if (leaves) {
    project = split_project(db, project_or_new(project), tree.root).id;
    warn(fmt::format("{} has a remote of its own now, so it is a project of its own; `cm projects join` undoes that",
                     tree.root.string()));
  }
  if (has_new_remote) db.execute("UPDATE projects SET remote = ? WHERE id = ?", tree.remote, project);
  if (kin != 0 && kin != project) join_projects(db, std::exchange(project, kin), kin);
  transaction.commit();
  return project_or_new(project);
}

// Another clone may have been given a remote of its own since, and must take its memories away first.
void review_clones(Store& store, const Tree& tree) {
  if (store.access() == Access::read || tree.remote.empty()) return;
  for (const Seen& seen :
       seen_where(store.db(), "remote = ? AND root != ? AND NOT is_linked", tree.remote, tree.root)) {
    if (const auto checkout = still_there(seen)) identify(store, tree_of(store.db(), *checkout));
  }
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

// Git keeps no record of a removed working tree. It takes two signs: one repository alone has or merged its branch,
// and the folder is named after that repository or that branch. A squash leaves no branch, so a name of both will do.
std::optional<Seen> owner_by_branch(Database& db, const Path& folder, const std::string& branch) {
  static const Strings in_any_repository = {"", "HEAD", "main", "master", "trunk", "dev", "develop"};
  if (contains(in_any_repository, branch)) return std::nullopt;
  const std::string name = folder.filename();
  const bool named_after_branch = name.ends_with(Path(branch).filename().native());
  std::vector<Seen> owners = seen_where(db, "is_repository AND NOT is_linked");
  std::erase_if(owners, [&](const Seen& seen) {
    const std::string own = seen.root.filename();
    const bool is_named = name.starts_with(own) || folder.parent_path().filename().native().starts_with(own);
    const auto checkout = is_named || named_after_branch ? still_there(seen) : std::nullopt;
    if (!checkout) return true;
    if (named_after_branch && is_named && name != own && is_within(folder, seen.root.parent_path())) return false;
    const auto refs = checkout->git({"for-each-ref", "refs/heads/" + branch, "refs/remotes/*/" + branch});
    return refs.value_or("").empty() && !contains(moves_of_head(*checkout), fmt::format("\tmerge {}: ", branch));
  });
  const bool is_one =
      std::ranges::all_of(owners, [&](const Seen& seen) { return seen.project == owners.front().project; });
  return !owners.empty() && is_one ? std::optional(owners.front()) : std::nullopt;
}

// The nearest root at or above the folder that owns its subfolders, or once did. Home owns none: it may be a dotfiles
// repository.
std::optional<Location> known_location(Database& db, const Path& folder, const Path& home) {
  for (Path root = folder; root != root.parent_path() && (root == folder || root != home); root = root.parent_path()) {
    RowId id = db.integer("SELECT project FROM checkouts WHERE root = ? AND (is_repository OR enrolled)", root);
    if (id == 0 && !is_folder(root))
      id = db.integer("SELECT project FROM former_checkouts WHERE root = ? ORDER BY until DESC", root);
    if (const auto project = find_project(db, id)) return Location{*project, root};
  }
  return std::nullopt;
}

// Whether what was written at that time is about something else than the repository that lies at `root` now.
bool predates_repository(const Path& root, Time written) {
  const Time made = birth_of(root).time;
  const auto checkout = written < made ? Checkout::at(root) : std::nullopt;
  if (!checkout || is_file(checkout->common_folder / "shallow")) return false;
  // After a new clone, each old conversation asks.
  thread_local std::map<std::string, Time> limits;
  const std::string mark = birth_of(checkout->common_folder).mark;
  if (const auto known = limits.find(mark); known != limits.end()) return written < known->second;
  const std::string listed = checkout->git_line({"log", "--all", "--max-parents=0", "--format=%at"});
  if (listed.empty()) return false;
  Time first = now();
  for (const auto line : split_lines(listed)) first = std::min(first, parse_integer(line).value_or(0) * one_second);
  const bool began_here = first + one_second > made && !contains(moves_of_head(*checkout), "\tclone: from ");
  // A history that came from elsewhere may have begun in an earlier folder, after some days of talk.
  return written < (limits[mark] = first - (began_here ? one_minute : 7 * one_day));
}

}  // namespace

Location ProjectFinder::locate(const Path& folder, std::string_view remote_hint, std::string_view branch) {
  Database& db = store_.db();
  const std::tuple question(folder, normalise_remote(remote_hint), std::string(is_folder(folder) ? "" : branch));
  const std::string& remote = std::get<1>(question);
  if (const auto known = answers_.find(question); known != answers_.end()) {
    // Projects may have been joined or split since.
    const auto seen = store_.access() == Access::read ? std::nullopt : seen_at(db, known->second.checkout);
    if (!seen || seen->project == known->second.project.id) return known->second;
  }
  // A transcript from Windows has a cwd that is no path here, and must not be read as relative to ours.
  Location location = folder.is_absolute() ? locate_uncached(real_path(folder), remote, std::get<2>(question))
                                           : Location{identify(store_, {.root = folder, .remote = remote}), folder};
  return answers_[question] = location;
}

Location ProjectFinder::locate_uncached(const Path& folder, const std::string& remote_hint, const std::string& branch) {
  Database& db = store_.db();
  const Path& home = store_.places.home;
  auto checkout = Checkout::containing(folder);
  if (checkout && checkout->root == home && folder != home) checkout.reset();
  const auto known = known_location(db, folder, home);
  const bool known_is_gone = known && !is_folder(known->checkout);

  if (checkout && !(known_is_gone && is_within(known->checkout, checkout->root))) {
    if (checkout->root != folder) return locate(checkout->root);
    // A linked tree whose repository was moved away.
    if (known && !is_folder(checkout->git_folder)) return *known;
    const Tree tree = tree_of(db, *checkout);
    review_clones(store_, tree);
    return {identify(store_, tree), checkout->root};
  }
  if (known_is_gone) return *known;
  if (known) return {identify(store_, {.root = known->checkout, .birth = birth_of(known->checkout)}), known->checkout};
  if (const auto owner = owner_by_convention(folder)) return locate(*owner, remote_hint);
  if (const auto owner = remote_hint.empty() ? owner_by_branch(db, folder, branch) : std::nullopt) {
    if (store_.access() != Access::read)
      db.execute("INSERT INTO former_checkouts VALUES (?, ?, ?, ?)", folder, owner->project, owner->birth, now());
    return locate(owner->root);
  }
  return {identify(store_, {.root = folder, .remote = remote_hint, .birth = birth_of(folder)}), folder};
}

Location ProjectFinder::locate_conversation(const Source& source, std::string_view remote_hint, Time last_written) {
  Database& db = store_.db();
  Location location = locate(source.cwd, remote_hint, source.branch);
  const RowId former = db.integer("SELECT project FROM former_checkouts WHERE root = ? AND until > ? ORDER BY until",
                                  location.checkout, last_written);
  if (const auto project = find_project(db, former)) return {*project, project->root};

  const std::string remote = normalise_remote(remote_hint);
  // A transcript that was copied here after the folder came with it, as from a backup.
  if (remote.empty() && source.project == 0 && birth_of(source.file).time <= birth_of(location.checkout).time &&
      predates_repository(location.checkout, last_written))
    return locate(location.checkout.string() + " (former)");
  // It names another remote and is older than this clone, so the folder held a repository that cm never saw there.
  const std::string& present = location.project.remote;
  if (remote.empty() || present.empty() || remote == present || last_written >= birth_at(location.checkout).time)
    return location;
  const Path name = fmt::format("{} (former {})", location.checkout.string(), Path(remote).filename().string());
  return locate(name, remote);
}

RowId project_at(Database& db, const Path& root) {
  const std::string birth = birth_at(root).mark;
  return db.integer(R"(SELECT project FROM checkouts WHERE (birth = ?2 AND ?2 != '')
                       OR (root = ?1 AND (?2 = '' OR birth IN ('', ?3))) ORDER BY root != ?1)",
                    root, birth, birth_of(root).mark);
}

}  // namespace cm::index
