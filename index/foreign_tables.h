// Someone else's SQLite file, opened only for reading.
#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "base/text.h"

namespace cm {

bool is_sqlite_file(const Path& file);
// Its tables and views.
Strings foreign_table_names(const Path& file);
Strings foreign_column_names(const Path& file, const std::string& table);
// Every value as text; NULL is empty.
std::vector<Strings> foreign_rows(const Path& file, const std::string& table);

}  // namespace cm
