#include "index/database.h"

#include <sqlite3.h>

#include <utility>

#include <algorithm>
#include "base/error.h"

namespace cm::index {

Rows::Rows(Database& database, std::string_view sql)
    : database_(&database), idle_(&database.idle_statements_[std::string(sql)]) {
  if (!idle_->empty()) {
    statement_ = idle_->back();
    idle_->pop_back();
  } else if (sqlite3_prepare_v2(database.handle_, sql.data(), static_cast<int>(sql.size()), &statement_, nullptr) !=
             SQLITE_OK) {
    database.report_failure();
  }
}

Rows::Rows(Rows&& other) noexcept
    : database_(other.database_),
      idle_(other.idle_),
      statement_(std::exchange(other.statement_, nullptr)),
      parameter_(other.parameter_),
      column_(other.column_) {}

Rows::~Rows() {
  if (statement_ == nullptr) return;
  sqlite3_reset(statement_);
  sqlite3_clear_bindings(statement_);
  idle_->push_back(statement_);
}

bool Rows::next() {
  column_ = 0;
  const int result = sqlite3_step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE) database_->report_failure();
  return result == SQLITE_ROW;
}

std::int64_t Rows::integer() {
  return sqlite3_column_int64(statement_, column_++);
}

double Rows::number() {
  return sqlite3_column_double(statement_, column_++);
}

std::string Rows::text() {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column_));
  const auto size = static_cast<size_t>(sqlite3_column_bytes(statement_, column_++));
  return bytes == nullptr ? std::string() : std::string(bytes, size);
}

std::optional<std::string> Rows::optional_text() {
  const bool is_null = sqlite3_column_type(statement_, column_) == SQLITE_NULL;
  std::string value = text();
  return is_null ? std::nullopt : std::optional(std::move(value));
}

Json Rows::json() {
  const auto value = optional_text();
  static const Json no_items = Json::array();
  if (!value || *value == "null") return {};
  return *value == "[]" ? no_items : Json::parse(*value, database_->file_.native());
}

Strings Rows::texts() {
  return all([](Rows& row) { return row.text(); });
}

Strings Rows::cells() {
  Strings row;
  while (column_ < sqlite3_column_count(statement_)) row.push_back(text());
  return row;
}

void Rows::bind(std::int64_t value) {
  if (sqlite3_bind_int64(statement_, ++parameter_, value) != SQLITE_OK) database_->report_failure();
}

void Rows::bind(double value) {
  if (sqlite3_bind_double(statement_, ++parameter_, value) != SQLITE_OK) database_->report_failure();
}

void Rows::bind(std::string_view value) {
  const char* bytes = value.empty() ? "" : value.data();  // a null pointer would bind NULL
  // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLITE_TRANSIENT is such a cast
  if (sqlite3_bind_text64(statement_, ++parameter_, bytes, value.size(), SQLITE_TRANSIENT, SQLITE_UTF8) != SQLITE_OK) {
    database_->report_failure();
  }
}

void Rows::bind(const std::optional<std::string>& value) {
  if (value) return bind(*value);
  sqlite3_bind_null(statement_, ++parameter_);
}

Database::Database(const Path& file, Owner owner) : file_(file), owner_(owner) {
  [[maybe_unused]] static const int configured = [] {
    // Counting SQLite's memory takes a lock for each allocation.
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    // Each IN list and UNION opens a temporary table, which would start by allocating twenty pages.
    sqlite3_config(SQLITE_CONFIG_PAGECACHE, nullptr, 0, 0);
    // A nested transaction keeps a copy of each page that it touches. Beyond this many bytes they go to a file.
    return sqlite3_config(SQLITE_CONFIG_STMTJRNL_SPILL, 8 << 20);
  }();
  const int flags =
      SQLITE_OPEN_NOMUTEX | (owner == Owner::us ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY);
  if (sqlite3_open_v2(file.c_str(), &handle_, flags, nullptr) != SQLITE_OK) {
    const std::string cause = sqlite3_errmsg(handle_);
    sqlite3_close(handle_);
    fail("cannot open {}{}: {}", owner == Owner::us ? "the store " : "", file.string(), cause);
  }
  wait_at_most(30 * one_second);
}

void Database::wait_at_most(Time time) {
  sqlite3_busy_timeout(handle_, static_cast<int>(time));
}

Database::~Database() {
  for (const auto& [sql, statements] : idle_statements_) {
    for (sqlite3_stmt* statement : statements) sqlite3_finalize(statement);
  }
  sqlite3_close(handle_);
}

void Database::execute_script(const std::string& sql) {
  if (sqlite3_exec(handle_, sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) report_failure();
}

void Database::define_matches() {
  if (has_matches_) return;
  const auto count = [](const Fts5ExtensionApi* row, Fts5Context* match, sqlite3_context* result, int,
                        sqlite3_value**) {
    int most = 0;
    for (int phrase = 0; phrase < row->xPhraseCount(match); ++phrase) {
      Fts5PhraseIter place{};
      int column = -1;
      int offset = 0;
      int found = 0;
      row->xPhraseFirst(match, phrase, &place, &column, &offset);
      for (; column >= 0; ++found) row->xPhraseNext(match, &place, &column, &offset);
      most = std::max(most, found);
    }
    sqlite3_result_int(result, most);
  };
  fts5_api* fts5 = nullptr;
  Rows rows = query("SELECT fts5(?)");
  sqlite3_bind_pointer(rows.statement_, 1, static_cast<void*>(&fts5), "fts5_api_ptr", nullptr);
  rows.next();
  if (fts5 == nullptr || fts5->xCreateFunction(fts5, "matches", nullptr, count, nullptr) != SQLITE_OK) report_failure();
  has_matches_ = true;
}

Rows Database::hold_still() {
  Rows unfinished = query("SELECT 1 FROM sqlite_schema");
  unfinished.next();
  return unfinished;
}

RowId Database::last_row_id() const {
  return sqlite3_last_insert_rowid(handle_);
}

Strings Database::columns_of(std::string_view table) {
  return query("SELECT name FROM pragma_table_info(?)", table).texts();
}

bool Database::in_transaction() const {
  return sqlite3_get_autocommit(handle_) == 0;
}

void Database::copy_from(Database& other) {
  sqlite3_backup* backup = sqlite3_backup_init(handle_, "main", other.handle_, "main");
  if (backup == nullptr) report_failure();
  const int result = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  if (result != SQLITE_DONE) fail("cannot copy the store {}: {}", other.file_.string(), sqlite3_errstr(result));
}

std::int64_t Database::changed_rows() const {
  return sqlite3_changes(handle_);
}

void Database::report_failure() const {
  const int code = sqlite3_errcode(handle_);
  fail("{}: {}{}", file_.empty() ? "the temporary store" : file_.string(), sqlite3_errmsg(handle_),
       owner_ == Owner::us && (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) ? "; run `cm doctor --repair`" : "");
}

Transaction::Transaction(Database& database) : database_(database), nested_(database.in_transaction()) {
  database_.execute(nested_ ? "SAVEPOINT nested" : "BEGIN IMMEDIATE");
}

Transaction::~Transaction() {
  // After a full disk SQLite has already rolled back.
  if (!open_ || !database_.in_transaction()) return;
  try {
    database_.execute_script(nested_ ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK");
  } catch (const std::exception& error) {
    warn(error.what());
  }
}

void Transaction::commit() {
  database_.execute(nested_ ? "RELEASE nested" : "COMMIT");
  open_ = false;
}

void GroupCommit::commit_if_due() {
  // The larger the indexes, the more of their pages a commit writes.
  const auto span =
      std::clamp<Clock::duration>(20 * last_commit_took_, std::chrono::milliseconds(250), std::chrono::seconds(1));
  const auto start = Clock::now();
  if (start - began_ < span) return;
  commit();
  last_commit_took_ = Clock::now() - start;
  begin();
}

}  // namespace cm::index
