#include "index/scrub.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "index/recovery.h"
#include "index/sources.h"

namespace cm::index {
namespace {

// These hold paths and ids, or are handled one by one below.
const Strings& special_tables() {
  static const Strings names = {"projects", "checkouts", "note_folders", "source_ties", "sources",
                                "turns",    "runs",      "state",        "blocks"};
  return names;
}

Json scrubbed(const Json& json, const TextPattern& pattern) {
  if (json.is_text()) return pattern.removed_from(json.text());
  if (json.is_array()) return Json::array_of(json.items(), [&](const Json& item) { return scrubbed(item, pattern); });
  Json result = json;
  for (const auto& [key, value] : json.fields()) result.set(key, scrubbed(value, pattern));
  return result;
}

// A cell may be JSON, in which the text is escaped and keys must stay.
std::string scrubbed_cell(const std::string& cell, const TextPattern& pattern) {
  const auto json = cell.starts_with('{') || cell.starts_with('[') ? Json::try_parse(cell) : std::nullopt;
  if (!json) return pattern.removed_from(cell);
  const Json clean = scrubbed(*json, pattern);
  return clean == *json ? cell : clean.dump();
}

std::set<std::string> cells_with(Database& db, std::string_view table, std::string_view column,
                                 const TextPattern& pattern) {
  std::set<std::string> cells;
  Rows rows = db.query(fmt::format(R"(SELECT "{1}" FROM {0} WHERE typeof("{1}") = 'text')", table, column));
  while (rows.next()) {
    std::string cell = rows.text();
    // The log holds JSON within JSON, where a quotation mark has three backslashes before it.
    const bool escaped = contains(cell, "\\");
    if ((escaped && pattern.occurs_in(replace_all(cell, "\\\\\\\"", "\""))) ||
        ((escaped || pattern.occurs_in(cell)) && scrubbed_cell(cell, pattern) != cell)) {
      cells.insert(std::move(cell));
    }
  }
  return cells;
}

std::int64_t scrub_column(Database& db, std::string_view table, std::string_view column, const TextPattern& pattern) {
  std::int64_t rows = 0;
  for (const auto& cell : cells_with(db, table, column, pattern)) {
    rows += db.execute(fmt::format("UPDATE {0} SET {1} = ? WHERE {1} = ?", table, column), scrubbed_cell(cell, pattern),
                       cell);
  }
  return rows;
}

// Deleted and put back under the same id, since what is derived from turns is cleared by triggers on deletion.
std::int64_t scrub_turns(Database& db, const TextPattern& pattern) {
  std::int64_t count = 0;
  for (const auto& source : list_sources(db)) {
    for (const Turn& turn : turns_of(db, source.id)) {
      if (!pattern.occurs_in(turn.text) && !pattern.occurs_in(turn.detail)) continue;
      count += db.execute("DELETE FROM turns WHERE id = ?", turn.id);
      db.execute("INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", turn.id, turn.source, turn.fingerprint,
                 turn.kind, turn.origin, turn.outcome, turn.line, turn.time, pattern.removed_from(turn.text),
                 pattern.removed_from(turn.detail));
      // Its entry may hold the same words in another order, as a slug does.
      db.execute("DELETE FROM entries WHERE id = ?", source.id);
      db.execute("UPDATE sources SET extractor = 0 WHERE id = ?", source.id);
    }
  }
  return count;
}

std::int64_t delete_rows(Database& db, const std::string& table, const TextPattern& pattern) {
  // Columns that hold one of our own words, never a user's.
  static const Strings coded = {"kind", "origin", "scope", "category", "status", "reason_code", "grade", "deed", "table_name", "source"};
  std::int64_t rows = 0;
  for (const auto& column : db.query("SELECT name FROM pragma_table_info(?)", table).texts()) {
    if (contains(coded, column)) continue;
    if (table == "evidence" && column == "file") continue;
    const auto cells = cells_with(db, table, column, pattern);
    if (cells.empty()) continue;
    rows += db.execute(fmt::format(R"(DELETE FROM {} WHERE "{}" IN (SELECT value FROM json_each(?)))", table, column),
                       Json(Strings(cells.begin(), cells.end())));
  }
  return rows;
}

}  // namespace

TextPattern::TextPattern(const Strings& texts) {
  Strings choices;
  for (const auto& text : texts) {
    const std::string line = one_line(text);
    Strings words;
    for (const auto word : split(line, ' ')) words.push_back(RE2::QuoteMeta(std::string(word)));
    if (!line.empty()) choices.push_back(join(words, R"(\s+)"));
  }
  if (choices.empty()) fail("there is no text to purge");
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(false);
  options.set_longest_match(true);
  options.set_max_mem(std::int64_t{64} << 20U);
  pattern_ = std::make_unique<RE2>(join(choices, "|"), options);
  if (!pattern_->ok()) fail("cannot search for that text: {}", pattern_->error());
}

TextPattern::~TextPattern() = default;

bool TextPattern::occurs_in(std::string_view text) const {
  return RE2::PartialMatch(text, *pattern_);
}

std::string TextPattern::removed_from(std::string text) const {
  RE2::GlobalReplace(&text, *pattern_, "[purged]");
  return text;
}

std::int64_t scrub_store(Database& db, const TextPattern& pattern) {
  Transaction transaction(db);
  std::int64_t rows = scrub_turns(db, pattern);
  // A memory whose standing only quotes another line stays.
  for (const char* column : {"reason", "instruction"}) rows += scrub_column(db, "memories", column, pattern);
  Strings tables = db.query(R"(SELECT name FROM pragma_table_list
                               WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite_%')")
                       .texts();
  std::erase_if(tables, [](const auto& table) { return contains(special_tables(), table); });
  // The log goes last, since under a living Run these deletions are themselves logged.
  std::ranges::stable_partition(tables, [](const auto& table) { return table != "row_changes"; });
  for (const auto& table : tables) {
    if (table == "row_changes") db.execute("DELETE FROM evidence WHERE memory NOT IN (SELECT id FROM memories)");
    rows += delete_rows(db, table, pattern);
  }
  for (const auto& [table, column] :
       {std::pair("sources", "title"), std::pair("sources", "cursor"), std::pair("sources", "branch"),
        std::pair("runs", "command"), std::pair("state", "value"), std::pair("blocks", "state")}) {
    rows += scrub_column(db, table, column, pattern);
  }
  set_backups_hold_purged_text(db, true);
  transaction.commit();
  return rows;
}

}  // namespace cm::index
