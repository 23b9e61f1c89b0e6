#include "index/table_rows.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <fstream>
#include <memory>

#include "base/error.h"
#include "base/unicode.h"

namespace cm::index {
namespace {

// Each column's name put into `pattern`, joined by `separator`.
std::string for_columns(Database& db, std::string_view table, std::string_view pattern, std::string_view separator) {
  Strings parts;
  for (const auto& column : db.query("SELECT name FROM pragma_table_info(?)", table).texts()) {
    parts.push_back(replace_all(pattern, "@", column));
  }
  return join(parts, separator);
}

}  // namespace

void for_each_row(Database& db, std::string_view table, const std::function<void(const Json&)>& visit) {
  Rows rows =
      db.query(fmt::format("SELECT json_object({}) FROM {}", for_columns(db, table, R"('@', "@")", ", "), table));
  // A path need not be valid UTF-8.
  while (rows.next()) visit(Json::parse(to_valid_utf8(rows.text()), table));
}

bool add_row_if_new(Database& db, std::string_view table, const Json& row) {
  return db.execute(
             fmt::format(
                 "INSERT INTO {0} SELECT {1} WHERE NOT EXISTS (SELECT 1 FROM {0} WHERE {2}) ON CONFLICT DO NOTHING",
                 table, for_columns(db, table, "?1 ->> '@'", ", "),
                 for_columns(db, table, R"("@" IS ?1 ->> '@')", " AND ")),
             row) > 0;
}

RowId turn_with_fingerprint(Database& db, std::int64_t fingerprint) {
  return db.integer("SELECT id FROM turns WHERE fingerprint = ?", fingerprint);
}

namespace {

std::vector<Strings> select(const Path& file, const std::string& sql) {
  sqlite3* handle = nullptr;
  int status = sqlite3_open_v2(file.c_str(), &handle, SQLITE_OPEN_READONLY, nullptr);
  const std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection(handle, sqlite3_close);
  std::vector<Strings> rows;
  const auto keep = [](void* into, int count, char** values, char** /*names*/) {
    Strings& row = static_cast<std::vector<Strings>*>(into)->emplace_back();
    for (int column = 0; column < count; ++column) row.emplace_back(values[column] == nullptr ? "" : values[column]);
    return 0;
  };
  if (status == SQLITE_OK) status = sqlite3_busy_timeout(handle, 5000);
  if (status == SQLITE_OK) status = sqlite3_exec(handle, sql.c_str(), keep, &rows, nullptr);
  if (status != SQLITE_OK) fail("{}: {}", file.string(), sqlite3_errmsg(handle));
  return rows;
}

Strings first_column(const std::vector<Strings>& rows) {
  Strings values;
  for (const auto& row : rows) values.push_back(row.front());
  return values;
}

}  // namespace

bool is_sqlite_file(const Path& file) {
  constexpr std::string_view signature = "SQLite format 3";
  std::string start(signature.size(), ' ');
  if (is_file(file)) std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == signature;
}

Strings foreign_table_names(const Path& file) {
  return first_column(
      select(file, "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"));
}

Strings foreign_column_names(const Path& file, const std::string& table) {
  return first_column(
      select(file, fmt::format("SELECT name FROM pragma_table_info('{}')", replace_all(table, "'", "''"))));
}

std::vector<Strings> foreign_rows(const Path& file, const std::string& table) {
  return select(file, fmt::format(R"(SELECT * FROM "{}")", replace_all(table, "\"", "\"\"")));
}

}  // namespace cm::index
