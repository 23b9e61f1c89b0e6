// A thin owner of one SQLite connection. SQL is written only in this layer, and values are always bound.
#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "index/records.h"

struct sqlite3;
struct sqlite3_stmt;

namespace cm::index {

class Database;

// A running query. Columns are read left to right, one with each call.
class Rows {
 public:
  Rows(Rows&& other) noexcept;
  ~Rows();

  // Binds the next parameters, before the first row is asked for.
  template <typename... Values>
  void bind_next(const Values&... values) {
    (bind(values), ...);
  }
  bool next();

  std::int64_t integer();
  int small_integer() { return static_cast<int>(integer()); }
  bool flag() { return integer() != 0; }
  double number();
  std::string text();  // also a blob's bytes
  std::optional<std::string> optional_text();
  Json json();
  template <typename Enum>
  Enum named() {
    return from_name<Enum>(text()).value_or(Enum{});
  }

  template <typename Read>
  auto all(Read read) {
    std::vector<std::invoke_result_t<Read, Rows&>> results;
    while (next()) results.push_back(read(*this));
    return results;
  }
  template <typename Read>
  auto first(Read read) {
    return next() ? std::optional(read(*this)) : std::nullopt;
  }
  Strings texts();
  // All columns of the present row, as text.
  Strings cells();

 private:
  friend class Database;
  Rows(Database& database, std::string_view sql);

  void bind(std::int64_t value);
  void bind(double value);
  void bind(std::string_view value);
  void bind(const std::string& value) { bind(std::string_view(value)); }
  void bind(const char* value) { bind(std::string_view(value)); }
  void bind(const Path& value) { bind(value.native()); }
  void bind(const Json& value) { bind(value.dump()); }
  void bind(const std::optional<std::string>& value);
  template <std::integral Integer>
  void bind(Integer value) {
    bind(static_cast<std::int64_t>(value));
  }
  template <typename Enum>
    requires std::is_enum_v<Enum>
  void bind(Enum value) {
    bind(name_of(value));
  }

  Database* database_;
  std::vector<sqlite3_stmt*>* idle_;  // where the statement goes back to
  sqlite3_stmt* statement_ = nullptr;
  int parameter_ = 0;
  int column_ = 0;
};

// For one thread. Stays at one address, because its queries point to it.
class Database {
 public:
  enum class Owner { us, another_program };  // whose file is only read
  // An empty path gives a temporary database that vanishes when closed.
  explicit Database(const Path& file, Owner owner = Owner::us);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  template <typename... Values>
  Rows query(std::string_view sql, const Values&... values) {
    Rows rows(*this, sql);
    rows.bind_next(values...);
    return rows;
  }
  // Returns how many rows changed.
  template <typename... Values>
  std::int64_t execute(std::string_view sql, const Values&... values) {
    query(sql, values...).next();
    return changed_rows();
  }
  // The first column of the first row, or 0.
  template <typename... Values>
  std::int64_t integer(std::string_view sql, const Values&... values) {
    Rows rows = query(sql, values...);
    return rows.next() ? rows.integer() : 0;
  }
  void execute_script(const std::string& sql);

  // While the result lives, all queries see one state and take no lock of their own. Write nothing meanwhile.
  [[nodiscard]] Rows hold_still();

  // How long to wait for another writer before failing.
  void wait_at_most(Time time);

  // Defines `matches(TABLE)` for a full-text query: how often the row has the phrase that it has most often.
  void define_matches();

  RowId last_row_id() const;
  Strings columns_of(std::string_view table);
  std::int64_t changed_rows() const;
  bool in_transaction() const;
  void copy_from(Database& other);

 private:
  friend class Rows;
  [[noreturn]] void report_failure() const;

  Path file_;
  Owner owner_;
  sqlite3* handle_ = nullptr;
  bool has_matches_ = false;
  std::unordered_map<std::string, std::vector<sqlite3_stmt*>> idle_statements_;
};

// Rolls back unless committed. May be nested.
class Transaction {
 public:
  explicit Transaction(Database& database);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Database& database_;
  bool nested_;
  bool open_ = true;
};

// One transaction around many small ones. A commit writes every index page that it touched, so committing each source
// of a backfill by itself costs more than storing it.
class GroupCommit {
 public:
  explicit GroupCommit(Database& db) : db_(db) { begin(); }

  // Call it between the small ones. Other writers wait for about a second at most.
  void commit_if_due();
  void commit() { transaction_->commit(); }

 private:
  using Clock = std::chrono::steady_clock;

  void begin() {
    transaction_.emplace(db_);
    began_ = Clock::now();
  }

  Database& db_;
  std::optional<Transaction> transaction_;
  Clock::time_point began_;
  Clock::duration last_commit_took_{};
};

}  // namespace cm::index
