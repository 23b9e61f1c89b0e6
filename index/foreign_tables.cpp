#include "index/foreign_tables.h"

#include <fmt/format.h>
#include <fstream>

namespace cm::index {

bool is_sqlite_file(const Path& file) {
  constexpr std::string_view signature = "SQLite format 3";
  std::string start(signature.size(), ' ');
  if (is_file(file)) std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == signature;
}

ForeignTables::ForeignTables(const Path& file) : db_(file, Database::Owner::another_program) {
  db_.wait_at_most(5 * one_second);
}

Strings ForeignTables::names() {
  return db_.query("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'")
      .texts();
}

std::vector<Strings> ForeignTables::rows_of(std::string_view table) {
  return db_.query(fmt::format(R"(SELECT * FROM "{}")", replace_all(table, "\"", "\"\""))).all([](Rows& row) {
    return row.cells();
  });
}

}  // namespace cm::index
