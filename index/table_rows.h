// Rows as JSON objects keyed by column, for moving a store. `table` is always one of our own literals.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/strings.h"
#include "index/database.h"

namespace cm::index {

// While one lives, every query sees the store as it was when it was made. Writers do not wait for it.
class ReadView {
 public:
  explicit ReadView(Database& db) : open_query_(db.query("SELECT 1 FROM sqlite_schema")) { open_query_.next(); }

 private:
  Rows open_query_;
};

void for_each_row(Database& db, std::string_view table, const std::function<void(const Json&)>& visit);

// Unless the table has that key or that very row. Fields that are no columns are left out.
bool add_row_if_new(Database& db, std::string_view table, const Json& row);

// 0 if there is none.
RowId turn_with_fingerprint(Database& db, std::int64_t fingerprint);

// Someone else's SQLite file, opened only for reading.

bool is_sqlite_file(const Path& file);
// Its tables and views.
Strings foreign_table_names(const Path& file);
Strings foreign_column_names(const Path& file, const std::string& table);
// Every value as text; NULL is empty.
std::vector<Strings> foreign_rows(const Path& file, const std::string& table);

}  // namespace cm::index
