#pragma once

#include <map>
#include <optional>
#include <vector>

#include "index/database.h"
#include "index/store.h"

namespace cm::index {

// A folder's project, and the root of the working tree that the folder is in.
struct Location {
  Project project;
  Path checkout;
};

// Finds the project of a folder, which need not exist. Unless the store is open only for reading, it records what it
// learns, so that a working tree keeps its project after it is deleted. Remembers its answers: keep one for a batch.
class ProjectFinder {
 public:
  explicit ProjectFinder(Store& store) : store_(store) {}

  // `remote_hint` is a remote's address from a transcript, used when the folder is gone.
  Location locate(const Path& folder, std::string_view remote_hint = {});

 private:
  Location locate_uncached(const Path& folder, const std::string& remote_hint);
  Project identify(const std::vector<Path>& roots, const std::string& remote, bool is_repository);

  Store& store_;
  std::map<std::pair<Path, std::string>, Location> answers_;
};

std::optional<Project> find_project(Database& db, RowId id);
std::vector<Project> all_projects(Database& db);

// Only enrolled checkouts are written to, and only their projects are sent to a model.
void enrol(Database& db, const Location& location);
std::vector<Location> enrolled_locations(Database& db);
bool is_enrolled(Database& db, RowId project);

// Where to look for a project's files: an enrolled checkout that exists, else any that exists, else its root.
Location working_location(Database& db, const Project& project);
inline Location working_location(Database& db, RowId project) {
  return working_location(db, find_project(db, project).value_or(Project()));
}

// What publishing last saw in each file that holds a block.

// What is over the budget goes to one file a category in this folder, and a line of the block points there.
inline constexpr std::string_view topic_folder = ".claude/cm-topics";

struct BlockRecord {
  Path file;
  Path checkout;  // empty for the user's global file
  Json state;     // stages/publish/snapshot.h gives it meaning
};

// Writes nothing if the record is the same.
void save_block(Database& db, const BlockRecord& record);
void remove_block(Database& db, const Path& file);
std::vector<BlockRecord> blocks_of(Database& db, const Path& checkout);

}  // namespace cm::index
