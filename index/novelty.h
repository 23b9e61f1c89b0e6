// What the entries of a project's earlier sources already cover. Later sources are ignored, so that a source which is
// dreamt again gets the same answers.
#pragma once

#include <string_view>

#include "index/database.h"

namespace cm {

bool is_covered_earlier(Database& db, const Source& source, std::string_view concept_name);

// Whether one earlier flagship covers all of these concepts. There must be at least one.
bool has_earlier_flagship_on(Database& db, const Source& source, const Strings& concepts);

}  // namespace cm
