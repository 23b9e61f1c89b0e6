// Removes a text from every table, also from tables that are added later.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "index/database.h"

namespace re2 {
class RE2;
}

namespace cm::index {

// Finds any of some texts, in any case and with any spacing.
class TextPattern {
 public:
  explicit TextPattern(const Strings& texts);
  ~TextPattern();

  bool occurs_in(std::string_view text) const;
  std::string removed_from(std::string text) const;

 private:
  std::unique_ptr<re2::RE2> pattern_;
};

// Turns and sources lose only the text, so that the transcript is not read again. Any other row that holds it goes.
// Gives the number of rows.
std::int64_t scrub_store(Database& db, const TextPattern& pattern);

}  // namespace cm::index
