#include "index/recovery.h"

#include "base/error.h"
#include "index/store.h"

namespace cm::index {
namespace {

constexpr const char* purge_flag = "backups_hold_purged_text";
constexpr auto ledger_tables = std::to_array<std::string_view>(
    {"projects", "checkouts", "former_checkouts", "memories", "evidence", "ideas", "blocks", "guards", "aliases",
     "note_folders", "draft_chunks", "decisions", "absences", "closed_routines", "model_calls", "state"});

class AttachedLedger {
 public:
  AttachedLedger(Database& db, const Path& file) : db_(db) { db.execute("ATTACH ? AS ledger", file); }
  AttachedLedger(const AttachedLedger&) = delete;
  AttachedLedger& operator=(const AttachedLedger&) = delete;
  ~AttachedLedger() {
    try {
      db_.execute("DETACH ledger");
    } catch (const std::exception& error) {
      warn(error.what());
    }
  }

 private:
  Database& db_;
};

}  // namespace

std::optional<std::string> damage_in(const Path& file, Depth depth) {
  try {
    Database db(file);
    const Strings findings =
        db.query(depth == Depth::pages ? "PRAGMA quick_check(1)" : "PRAGMA integrity_check(1)").texts();
    if (findings == Strings{"ok"}) return std::nullopt;
    return fmt::format("{}: {}", file.string(), one_line(join(findings, " ")));
  } catch (const Error& error) {
    return error.what();
  }
}

int format_of_file(const Path& file) {
  try {
    return is_file(file) ? static_cast<int>(Database(file).integer("PRAGMA user_version")) : 0;
  } catch (const Error&) {
    return 0;
  }
}

std::string change_signature(Database& db) {
  return join(db.query(R"(SELECT name || ' ' || seq FROM sqlite_sequence
                          UNION ALL SELECT max(id) FROM row_changes
                          UNION ALL SELECT max(id) FROM file_changes
                          UNION ALL SELECT count(*) FROM memories
                          UNION ALL SELECT count(*) FROM guards
                          UNION ALL SELECT count(*) FROM checkouts WHERE enrolled
                          UNION ALL SELECT count(*) FROM sources WHERE hidden)")
                  .texts(),
              ",");
}

bool backups_hold_purged_text(Database& db) {
  return load_state(db, purge_flag).boolean();
}

void set_backups_hold_purged_text(Database& db, bool hold) {
  save_state(db, purge_flag, hold);
}

void write_ledger(Database& db, const Path& file) {
  const AttachedLedger attached(db, file);
  // The caller renames the finished file into place, so it needs no journal.
  db.execute_script(
      fmt::format("PRAGMA ledger.journal_mode = MEMORY; PRAGMA ledger.user_version = {}", store_format()));
  Transaction transaction(db);
  for (const auto table : ledger_tables) {
    db.execute_script(fmt::format("CREATE TABLE ledger.{0} AS SELECT * FROM main.{0}", table));
  }
  db.execute_script("CREATE TABLE ledger.private_sources AS SELECT id FROM sources WHERE hidden");
  transaction.commit();
}

Strings apply_ledger(Database& db, const Path& file) {
  const AttachedLedger attached(db, file);
  Transaction transaction(db);
  // Two projects may have been found to be one since the backup.
  db.execute(R"(UPDATE sources SET project = now.project FROM main.checkouts old JOIN ledger.checkouts now USING (root)
                WHERE sources.project = old.project AND now.project != old.project)");
  // Its own list of tables, since an older release may have written it. Deleting a memory deletes its decisions.
  for (const auto& table : db.query(R"(SELECT name FROM ledger.sqlite_schema WHERE name != 'private_sources'
                                       ORDER BY name != 'memories')")
                               .texts()) {
    const std::string columns = join(db.query("SELECT name FROM pragma_table_info(?, 'ledger')", table).texts(), ", ");
    db.execute_script(
        fmt::format("DELETE FROM main.{0}; INSERT INTO main.{0} ({1}) SELECT {1} FROM ledger.{0}", table, columns));
  }
  db.execute("UPDATE main.evidence SET turn = 0 WHERE turn NOT IN (SELECT id FROM turns)");
  Strings private_sources = db.query("SELECT id FROM ledger.private_sources").texts();
  transaction.commit();
  return private_sources;
}

void forget_blocks(Database& db) {
  db.execute("DELETE FROM blocks");
}

void relink_evidence(Database& db) {
  db.execute(R"(UPDATE evidence SET turn = t.id FROM turns t
                WHERE evidence.turn = 0 AND t.source = evidence.source AND t.line = evidence.line)");
}

}  // namespace cm::index
