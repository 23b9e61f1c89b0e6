#pragma once

#include <functional>
#include <optional>

#include "index/store.h"

namespace cm::transfer {

// Gives each record of the archive, for one project or for the whole store, as of one moment.
void export_store(index::Store& store, std::optional<index::RowId> project,
                  const std::function<void(const Json&)>& write);

}  // namespace cm::transfer
