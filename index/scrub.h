// Removes a text from every table, also from tables that are added later, and keeps it from coming back.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/places.h"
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
  std::string removed_from(std::string text, std::string_view mark = "[purged]") const;

 private:
  std::unique_ptr<re2::RE2> pattern_;
};

// Turns and sources lose only the text, so that the transcript is not read again. Any other row that holds it goes.
// With `only`, what belongs to other projects stays. Gives the number of rows.
std::int64_t scrub_store(Database& db, const TextPattern& pattern, std::optional<RowId> only);

// Whether the stored text has been through today's patterns for secrets.
bool is_redaction_current(Database& db);
// Costs one query if it has. What a person typed into a block stays as the file has it.
void redact_store_again(Database& db);

// Deletes the undo log's copies of files with this line, and keeps the change that takes it out from being logged.
void purge_from_file_log(Database& db, std::string_view value);
void keep_next_change_unlogged(Database& db, const Path& file);

// Keeps a hash of a purged memory's wording, by which the line is known when a stash or a branch brings it back.
void note_purged_line(Database& db, const Memory& memory);
// 0 if it never was, or has been learnt again since.
Time when_purged(Database& db, RowId project, std::string_view value);

// They are computed from the store's text, and go when some of it must.
Path vectors_file(const Places& places);
void delete_vectors(const Places& places);

}  // namespace cm::index
