#include "index/runs.h"

#include "base/error.h"
#include "index/recovery.h"

namespace cm::index {
namespace {

// Each has a one-column primary key named `id`, and no blob.
constexpr auto logged_tables = std::to_array<std::string_view>(
    {"memories", "evidence", "decisions", "ideas", "entries", "aliases", "guards", "closed_routines"});

constexpr std::string_view innermost = "depth = (SELECT max(depth) FROM living_runs)";

std::string row_as_json(const Strings& columns, std::string_view row) {
  Strings pairs;
  for (const auto& column : columns) pairs.push_back(fmt::format("'{0}', {1}.{0}", column, row));
  return "json_object(" + join(pairs, ", ") + ")";
}

std::string sql_to_begin_run() {
  return fmt::format(R"(INSERT INTO runs (time, command) SELECT time, command FROM living_runs WHERE {0} AND run = 0;
                        UPDATE living_runs SET run = (SELECT max(id) FROM runs) WHERE {0} AND run = 0;)",
                     innermost);
}

void watch(Database& db, std::string_view table) {
  const Strings columns = db.columns_of(table);
  const std::string old_row = row_as_json(columns, "old");
  const std::string new_row = row_as_json(columns, "new");
  const auto on = [&](std::string_view event, std::string_view id, std::string_view before, std::string_view after) {
    db.execute_script(fmt::format(
        R"(CREATE TEMP TRIGGER log_{0}_{1} AFTER {1} ON main.{0}
           WHEN (SELECT '{0}' != 'entries' OR logs_entries FROM living_runs WHERE {5}) AND {7} BEGIN {6}
             INSERT INTO row_changes SELECT NULL, run, '{0}', {2}, {3}, {4} FROM living_runs WHERE {5};
           END)",
        table, event, id, before, after, innermost, sql_to_begin_run(),
        event == "UPDATE" ? fmt::format("{} IS NOT {}", before, after) : "true"));
  };
  on("INSERT", "new.id", "NULL", new_row);
  on("UPDATE", "new.id", old_row, new_row);
  on("DELETE", "old.id", old_row, "NULL");
}

RunRecord read_run(Rows& row) {
  return {row.integer(), row.integer(), row.text(), row.integer(), row.integer()};
}

RowChange read_row_change(Rows& row) {
  return {row.integer(), row.text(), row.text(), row.json(), row.json()};
}

}  // namespace

Run::Run(Database& db, std::string_view command, Entries entries) : db_(db) {
  if (db.integer("SELECT 1 FROM sqlite_temp_schema WHERE name = 'living_runs'") == 0) {
    db.execute_script("CREATE TEMP TABLE living_runs (depth INTEGER PRIMARY KEY, time, command, logs_entries, run)");
    for (const auto table : logged_tables) watch(db, table);
  }
  db.execute("INSERT INTO living_runs VALUES (NULL, ?, ?, ?, 0)", now(), command, entries == Entries::logged);
  depth_ = db.last_row_id();
}

Run::~Run() {
  try {
    db_.execute("DELETE FROM living_runs WHERE depth = ?", depth_);
  } catch (const std::exception& error) {
    warn(error.what());
  }
}

RowId Run::id() const {
  return db_.integer("SELECT run FROM living_runs WHERE depth = ?", depth_);
}

RowId begin_current_run(Database& db) {
  db.execute_script(sql_to_begin_run());
  return db.integer(fmt::format("SELECT run FROM living_runs WHERE {}", innermost));
}

void log_file_change(Database& db, const FileChange& change) {
  // Until this change, the store's picture of the file had the text too.
  if (db.integer("SELECT 1 FROM files_with_purged_text WHERE file = ?", change.file) != 0)
    set_backups_hold_purged_text(db, true);
  db.execute("INSERT INTO file_changes VALUES (NULL, ?, ?, ?, ?)", begin_current_run(db), change.file, change.before,
             change.after);
}

std::optional<RunRecord> find_run(Database& db, RowId id) {
  return db.query("SELECT * FROM runs WHERE id = ?", id).first(read_run);
}

std::vector<RunRecord> list_runs(Database& db) {
  return db.query("SELECT * FROM runs ORDER BY id DESC").all(read_run);
}

std::vector<RowChange> row_changes_of(Database& db, RowId run) {
  return db.query("SELECT run, table_name, row_id, before, after FROM row_changes WHERE run = ? ORDER BY id", run)
      .all(read_row_change);
}

void for_each_changed_memory(Database& db, RowId run, const std::function<void(const RowChange&)>& take) {
  Rows rows = db.query(R"(SELECT one.run, one.table_name, one.row_id, one.before, other.after
                          FROM (SELECT min(id) AS earliest, max(id) AS latest FROM row_changes
                                WHERE run = ? AND table_name = 'memories' GROUP BY row_id)
                          JOIN row_changes one ON one.id = earliest JOIN row_changes other ON other.id = latest
                          ORDER BY earliest)",
                       run);
  while (rows.next()) take(read_row_change(rows));
}

std::int64_t count_sighted(Database& db, RowId run, Reason reason) {
  return db.integer(R"(SELECT count(*) FROM memories WHERE reason_code = ?
                       AND id IN (SELECT after ->> 'memory' FROM row_changes WHERE run = ?))",
                    reason, run);
}

std::vector<RowChange> history_of_memory(Database& db, std::string_view memory) {
  return db
      .query(R"(SELECT run, table_name, row_id, before, after FROM row_changes
                WHERE row_id = ? AND table_name = 'memories' ORDER BY id)",
             memory)
      .all(read_row_change);
}

std::vector<FileChange> file_changes_of(Database& db, RowId run) {
  return db.query("SELECT file, before, after FROM file_changes WHERE run = ? ORDER BY id", run).all([](Rows& row) {
    return FileChange{row.text(), row.optional_text(), row.optional_text()};
  });
}

bool was_decided_after(Database& db, std::string_view memory, RowId run) {
  return db.integer(R"(SELECT 1 FROM decisions d JOIN row_changes c ON c.row_id = +d.id AND c.table_name = 'decisions'
                       WHERE d.memory = ?1 AND d.deed != 'dismiss' GROUP BY d.id HAVING min(c.run) > ?2)",
                    memory, run) != 0;
}

void revert(Database& db, const RowChange& change) {
  if (change.before.is_null()) {
    db.execute(fmt::format("DELETE FROM {} WHERE id = ?", change.table), change.row);
    return;
  }
  // Only the columns that the table had at the time: a migration may have added others.
  static const Strings wording_columns{"scope", "category", "key", "value", "heading", "verbatim", "paths"};
  Strings names;
  Strings values;
  for (const auto& column : db.columns_of(change.table)) {
    if (change.before[column].is_null() || change.before[column] == change.after[column]) continue;
    const bool moved_with_scope = column == "project" && change.before["scope"] != change.after["scope"];
    if (change.table == "memories" && !contains(wording_columns, column) && !moved_with_scope) continue;
    names.push_back(column);
    values.push_back(fmt::format("?1 ->> '{}'", column));
    if (change.after.is_null()) continue;
    // Compared as JSON, in which a REAL has lost its last digits.
    db.execute(
        fmt::format("UPDATE {0} SET {1} = ?1 ->> '{1}' WHERE id = ?3 AND json_quote({1}) = json_quote(?2 ->> '{1}')",
                    change.table, column),
        change.before, change.after, change.row);
  }
  if (change.after.is_null() && change.table != "memories") {
    db.execute(
        fmt::format("INSERT OR IGNORE INTO {} ({}) VALUES ({})", change.table, join(names, ", "), join(values, ", ")),
        change.before);
  }
}

void mark_undone(Database& db, RowId run, RowId by) {
  db.execute("UPDATE runs SET undone_by = 0 WHERE undone_by = ?", run);
  db.execute("UPDATE runs SET undone_by = ? WHERE id = ?", by, run);
  db.execute("UPDATE runs SET undoes = ? WHERE id = ?", run, by);
}

}  // namespace cm::index
