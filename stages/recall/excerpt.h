#pragma once

#include <string>
#include <string_view>

#include "stages/recall/query.h"

namespace cm {

// About `max_bytes` of the text, where it has the most of the query; all of it if it is no longer.
std::string excerpt(std::string_view text, const Query& query, SearchAnalyser& analyser, size_t max_bytes);

}  // namespace cm
