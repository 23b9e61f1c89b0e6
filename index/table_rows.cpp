#include "index/table_rows.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/unicode.h"

namespace cm::index {
namespace {

// Each column's name put into `pattern`, joined by `separator`.
std::string for_columns(Database& db, std::string_view table, std::string_view pattern, std::string_view separator) {
  Strings parts;
  for (const auto& column : db.columns_of(table)) {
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

}  // namespace cm::index
