#pragma once

#include <functional>

#include "index/database.h"
#include "index/records.h"

namespace cm::serve {

// One turn of a source whole, between the turns before and after it. Empty if the source has no such turn.
Json turns_around(index::Database& db, std::string_view source,
                  const std::function<bool(const index::Turn&)>& is_quoted);

}  // namespace cm::serve
