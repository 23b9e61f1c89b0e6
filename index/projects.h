#pragma once

#include <map>
#include <optional>
#include <tuple>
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

  // The hints come from a transcript, and are used when the folder is gone.
  Location locate(const Path& folder, std::string_view remote_hint = {}, std::string_view branch = {});
  // The project that lay in the conversation's folder at that time.
  Location locate_conversation(const Source& source, std::string_view remote_hint, Time last_written);

 private:
  Location locate_uncached(const Path& folder, const std::string& remote_hint, const std::string& branch);

  Store& store_;
  std::map<std::tuple<Path, std::string, std::string>, Location> answers_;
};

// The project of a known checkout, or 0. Unlike ProjectFinder, this starts no git.
RowId project_at(Database& db, const Path& root);

std::optional<Project> find_project(Database& db, RowId id);
std::vector<Project> all_projects(Database& db);
Strings roots_of(Database& db, RowId project);

// Only enrolled checkouts are written to, and only their projects are sent to a model.
void enrol(Database& db, const Location& location);
std::vector<Location> enrolled_locations(Database& db);
bool is_enrolled(Database& db, RowId project);

// Where to look for a project's files: an enrolled checkout that exists, else any that exists, else its root.
Location working_location(Database& db, const Project& project);
inline Location working_location(Database& db, RowId project) {
  return working_location(db, find_project(db, project).value_or(Project()));
}
// Of every project.
std::vector<Location> working_locations(Database& db);
// Nothing stands for every project, on both sides.
inline std::optional<RowId> project_of(const std::optional<Location>& selection) {
  return selection ? std::optional(selection->project.id) : std::nullopt;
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
// Only that of `file`, if one is given.
std::vector<BlockRecord> blocks_of(Database& db, const Path& checkout, const Path& file = {});

}  // namespace cm::index
