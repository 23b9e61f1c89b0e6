#pragma once

#include <functional>
#include <optional>

#include "index/store.h"

namespace cm {

// Gives each record of the archive, for one project or for the whole store, as of one moment.
void export_store(Store& store, std::optional<RowId> project, const std::function<void(const Json&)>& write);

}  // namespace cm
