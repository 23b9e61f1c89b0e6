// Checks an entry that comes from outside: from a script, an agent or a model.
#pragma once

#include <string_view>

#include "index/records.h"

namespace cm::reading {

// An entry as it was given. What it leaves out is filled in from the source.
struct EntryInput {
  index::Entry entry;
  bool has_importance = false;
  bool has_locale = false;
};

// Throws an Error that names the field, such as memories[0].category, and what it must be.
EntryInput read_entry_input(const Json& json);

// A correct entry, to show beside such an error.
std::string_view example_entry();

}  // namespace cm::reading
