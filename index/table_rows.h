// Rows as JSON objects keyed by column, for moving a store. `table` is always one of our own literals.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "index/database.h"

namespace cm::index {

void for_each_row(Database& db, std::string_view table, const std::function<void(const Json&)>& visit);

// Unless the table has that key or that very row. Fields that are no columns are left out.
bool add_row_if_new(Database& db, std::string_view table, const Json& row);

// 0 if there is none.
RowId turn_with_fingerprint(Database& db, std::int64_t fingerprint);

}  // namespace cm::index
