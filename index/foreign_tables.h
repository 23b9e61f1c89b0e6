// Someone else's SQLite file, opened only for reading.
#pragma once

#include <vector>

#include "index/database.h"

namespace cm::index {

bool is_sqlite_file(const Path& file);

class ForeignTables {
 public:
  explicit ForeignTables(const Path& file);

  // Views too.
  Strings names();
  Strings columns_of(std::string_view table) { return db_.columns_of(table); }
  // Every value as text; NULL is empty.
  std::vector<Strings> rows_of(std::string_view table);

 private:
  Database db_;
};

}  // namespace cm::index
