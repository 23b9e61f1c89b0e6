// Entries that are written alike on purpose, since each is about a thing of its own. Only the structure tells.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/statements.h"

namespace cm::lint {

// Where a statement stands in its file.
struct Entry {
  Strings headings;
  std::string lead;
  std::string name;      // what its bullet or paragraph starts with: "**mailer**:", "`mailer` -", "Mailer:"
  bool is_step = false;  // of a numbered list
};

// One for each statement of the file.
std::vector<Entry> entries_of(std::string_view content, const std::vector<text::Statement>& statements);

bool are_about_two_things(const Entry& a, const Entry& b, bool in_one_file);

}  // namespace cm::lint
