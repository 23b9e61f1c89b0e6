// The JSON shapes of records. Scripts are written against the field names, so fields are added and never changed.
#pragma once

#include "index/records.h"

namespace cm::index {

// Null for an unknown time.
Json time_json(Time time);
// Null for an empty text.
Json text_or_null(std::string_view text);
// Null for 0.
Json number_or_null(std::int64_t number);

Json to_json(const Evidence& evidence);
Json to_json(const Candidate& candidate);
Json to_json(const Entry& entry);
Json to_json(const Memory& memory, const Project& project, const std::vector<Evidence>& evidence);

// For JSON that we wrote. What comes from outside is checked first, by stages/dream/reading/entry_input.h.
Entry entry_from_json(const Json& json);

}  // namespace cm::index
