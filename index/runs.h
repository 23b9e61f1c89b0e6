// The log of what each invocation changed. Temporary triggers record every change to the logged tables, so no write
// path can forget to, and the record commits or rolls back with the change itself.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "index/database.h"

namespace cm::index {

struct RowChange {
  RowId run = 0;
  std::string table;
  std::string row;
  Json before;  // null if the row was added
  Json after;   // null if it was removed

  // The row as it was last seen.
  const Json& latest() const { return after.is_null() ? before : after; }
};

struct FileChange {
  Path file;
  std::optional<std::string> before;
  std::optional<std::string> after;
};

struct RunRecord {
  RowId id = 0;
  Time time = 0;
  std::string command;
  RowId undoes = 0;
  RowId undone_by = 0;
};

// While one lives, changes are logged under it. It gets its row with the first change, so a run that changes nothing
// leaves nothing. One made while another lives takes over until it ends.
class Run {
 public:
  // Entries that rules made can be made again, so they are logged only on request.
  enum class Entries { unlogged, logged };

  Run(Database& db, std::string_view command, Entries entries = Entries::unlogged);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  // 0 while nothing has changed.
  RowId id() const;

 private:
  Database& db_;
  RowId depth_;
};

// The living run's id, giving it its row now if it has none.
RowId begin_current_run(Database& db);
void log_file_change(Database& db, const FileChange& change);

std::optional<RunRecord> find_run(Database& db, RowId id);
// Newest first.
std::vector<RunRecord> list_runs(Database& db);
// In the order in which they happened.
std::vector<RowChange> row_changes_of(Database& db, RowId run);
// One change for each memory: from how the run found it to how it left it.
void for_each_changed_memory(Database& db, RowId run, const std::function<void(const RowChange&)>& take);
// The memories that now stand for that reason, and whose sightings or decisions the run wrote.
std::int64_t count_sighted(Database& db, RowId run, Reason reason);
std::vector<RowChange> history_of_memory(Database& db, std::string_view memory);
std::vector<FileChange> file_changes_of(Database& db, RowId run);

// Whether a later run, which has not been undone, holds a decision on the memory.
bool was_decided_after(Database& db, std::string_view memory, RowId run);

// Takes one change back. A field that a later run changed again keeps its later value. Of a memory only the
// wording is taken back: its standing follows.
void revert(Database& db, const RowChange& change);
void mark_undone(Database& db, RowId run, RowId by);

}  // namespace cm::index
