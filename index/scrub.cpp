#include "index/scrub.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include <functional>
#include "base/error.h"
#include "base/hash.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "index/purge.h"
#include "index/recovery.h"
#include "index/sources.h"
#include "index/store.h"
#include "text/publishable.h"
#include "text/redact.h"
#include "text/sensitive.h"

namespace cm::index {
namespace {

// These hold paths and ids, or are handled one by one below.
const Strings& special_tables() {
  static const Strings names = {
      "projects", "checkouts", "former_checkouts", "note_folders", "source_ties", "sources", "turns", "runs",
      "state",    "blocks"};
  return names;
}

using Rewrite = std::function<std::string(const std::string&)>;

std::string rewritten_cell(const std::string& cell, const Rewrite& rewrite, const Strings& kept_keys);

Json rewritten(const Json& json, const Rewrite& rewrite, const Strings& kept_keys) {
  if (json.is_text()) return rewritten_cell(json.text(), rewrite, kept_keys);
  if (json.is_array())
    return Json::array_of(json.items(), [&](const Json& item) { return rewritten(item, rewrite, kept_keys); });
  Json result = json;
  for (const auto& [key, value] : json.fields()) {
    if (!contains(kept_keys, key)) result.set(key, rewritten(value, rewrite, kept_keys));
  }
  return result;
}

// A cell may be JSON, in which the text is escaped and keys must stay.
std::string rewritten_cell(const std::string& cell, const Rewrite& rewrite, const Strings& kept_keys) {
  const auto json = cell.starts_with('{') || cell.starts_with('[') ? Json::try_parse(cell) : std::nullopt;
  if (!json) return rewrite(cell);
  const Json clean = rewritten(*json, rewrite, kept_keys);
  return clean == *json ? cell : clean.dump();
}

std::string scrubbed_cell(const std::string& cell, const TextPattern& pattern) {
  return rewritten_cell(cell, [&](const std::string& text) { return pattern.removed_from(text); }, {});
}

// The log comes last, since under a living Run the changes to the others are themselves logged.
Strings ordinary_tables(Database& db) {
  Strings tables = db.query(R"(SELECT name FROM pragma_table_list
                               WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite_%')")
                       .texts();
  std::erase_if(tables, [](const auto& table) { return contains(special_tables(), table); });
  std::ranges::stable_partition(tables, [](const auto& table) { return table != "row_changes"; });
  return tables;
}

// The columns of the special tables that may hold a user's words.
constexpr std::array worded_columns = {std::pair("sources", "title"), std::pair("sources", "cursor"),
                                       std::pair("sources", "branch"), std::pair("runs", "command"),
                                       std::pair("state", "value")};

// An SQL condition that spares the rows of all projects but `only`.
std::string rows_in_reach(Database& db, std::string_view table, std::optional<RowId> only) {
  if (!only) return "true";
  const std::string others = fmt::format(R"((SELECT id FROM memories WHERE project != {0} AND scope != 'global'
      UNION SELECT id FROM sources WHERE project != {0} UNION SELECT id FROM ideas WHERE project != {0}))",
                                         *only);
  if (table == "row_changes") {
    return fmt::format(R"(row_id NOT IN {0} AND coalesce({2} 'memory', {2} 'idea', {2} 'source', '') NOT IN {0}
                          AND (table_name = 'memories' OR coalesce({2} 'project', 0) IN (0, {1})))",
                       others, *only, "coalesce(after, before) ->>");
  }
  if (table == "state") {
    return fmt::format(R"(NOT EXISTS (SELECT 1 FROM checkouts WHERE project != {}
                          AND (name GLOB '*:' || project OR substr(name, -length(root)) = root)))",
                       *only);
  }
  if (table == "blocks" || table == "file_changes") {
    return fmt::format(R"(coalesce((SELECT project FROM checkouts WHERE instr(file, root || '/') = 1
                                    ORDER BY length(root) DESC), {0}) = {0})",
                       *only);
  }
  const Strings columns = db.columns_of(table);
  if (table != "memories" && contains(columns, "project")) return fmt::format("project IN (0, {})", *only);
  for (const char* owner : {"memory", "idea", "source", "id"}) {
    if (contains(columns, owner)) return fmt::format("{} NOT IN {}", owner, others);
  }
  return "true";
}

std::set<std::string> cells_with(Database& db, std::string_view table, std::string_view column,
                                 const TextPattern& pattern) {
  std::set<std::string> cells;
  Rows rows = db.query(fmt::format(R"(SELECT "{1}" FROM {0} WHERE typeof("{1}") = 'text')", table, column));
  while (rows.next()) {
    std::string cell = rows.text();
    if ((contains(cell, "\\") || pattern.occurs_in(cell)) && scrubbed_cell(cell, pattern) != cell) {
      cells.insert(std::move(cell));
    }
  }
  return cells;
}

std::int64_t scrub_column(Database& db, std::string_view table, std::string_view column, const TextPattern& pattern,
                          std::optional<RowId> only) {
  const std::string sql =
      fmt::format("UPDATE {0} SET {1} = ? WHERE {1} = ? AND {2}", table, column, rows_in_reach(db, table, only));
  std::int64_t rows = 0;
  for (const auto& cell : cells_with(db, table, column, pattern))
    rows += db.execute(sql, scrubbed_cell(cell, pattern), cell);
  return rows;
}

// Deleted and put back under the same id, since what is derived from turns is cleared by triggers on deletion.
std::int64_t rewrite_turns(Database& db, std::optional<RowId> only, const Rewrite& rewrite) {
  std::int64_t count = 0;
  for (const auto& source : list_sources(db, only)) {
    for (const Turn& turn : turns_of(db, source.id)) {
      const std::string text = rewrite(turn.text);
      const std::string detail = rewrite(turn.detail);
      if (text == turn.text && detail == turn.detail) continue;
      count += db.execute("DELETE FROM turns WHERE id = ?", turn.id);
      db.execute("INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", turn.id, turn.source, turn.fingerprint,
                 turn.kind, turn.origin, turn.outcome, turn.line, turn.time, text, detail);
      // Its entry may hold the same words in another order, as a slug does.
      db.execute("DELETE FROM entries WHERE id = ?", source.id);
      db.execute("UPDATE sources SET extractor = 0 WHERE id = ?", source.id);
    }
  }
  return count;
}

std::int64_t delete_rows(Database& db, const std::string& table, const TextPattern& pattern,
                         std::optional<RowId> only) {
  // Columns that hold one of our own words, never a user's.
  static const Strings coded = {"kind",        "origin", "scope", "category",   "status",
                                "reason_code", "grade",  "deed",  "table_name", "source"};
  std::int64_t rows = 0;
  for (const auto& column : db.columns_of(table)) {
    if (contains(coded, column)) continue;
    if (table == "evidence" && column == "file") continue;
    const auto cells = cells_with(db, table, column, pattern);
    if (cells.empty()) continue;
    rows += db.execute(fmt::format(R"(DELETE FROM {} WHERE "{}" IN (SELECT value FROM json_each(?)) AND {})", table,
                                   column, rows_in_reach(db, table, only)),
                       Json(Strings(cells.begin(), cells.end())));
  }
  return rows;
}

std::int64_t rewrite_column(Database& db, std::string_view table, std::string_view column, const Rewrite& rewrite) {
  static const Strings as_typed = {"verbatim", "heading"};
  if (contains(as_typed, column)) return 0;
  std::int64_t rows = 0;
  for (const auto& cell :
       db.query(fmt::format(R"(SELECT DISTINCT "{1}" FROM {0} WHERE typeof("{1}") = 'text')", table, column)).texts()) {
    const std::string clean = rewritten_cell(cell, rewrite, as_typed);
    if (clean != cell)
      rows +=
          db.execute(fmt::format(R"(UPDATE OR REPLACE {0} SET "{1}" = ? WHERE "{1}" = ?)", table, column), clean, cell);
  }
  return rows;
}

std::int64_t purge_unwanted_prompts(Database& db) {
  std::int64_t count = 0;
  for (const RowId id :
       db.query("SELECT id FROM turns WHERE kind = 'prompt'").all([](Rows& row) { return row.integer(); })) {
    const auto turn = find_turn(db, id);
    if (!turn || !text::asks_not_to_be_kept(turn->text) || text::takes_back_last_message(turn->text)) continue;
    purge_turn(db, *turn);
    ++count;
  }
  return count;
}

constexpr const char* redaction_state = "redaction";
constexpr const char* purged_lines_state = "purged_lines";

std::string purged_line_key(RowId project, std::string_view value) {
  return hash_hex(fmt::format("{} {}", project, without_full_stop(fold(text::publishable_value(value)))), 12);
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

std::string TextPattern::removed_from(std::string text, std::string_view mark) const {
  RE2::GlobalReplace(&text, *pattern_, mark);
  return text;
}

std::int64_t scrub_store(Database& db, const TextPattern& pattern, std::optional<RowId> only) {
  Transaction transaction(db);
  std::int64_t rows = rewrite_turns(db, only, [&](const std::string& text) { return pattern.removed_from(text); });
  // A memory whose standing only quotes another line stays.
  for (const char* column : {"reason", "instruction"}) rows += scrub_column(db, "memories", column, pattern, only);
  for (const auto& table : ordinary_tables(db)) {
    if (table == "row_changes") db.execute("DELETE FROM evidence WHERE memory NOT IN (SELECT id FROM memories)");
    rows += delete_rows(db, table, pattern, only);
  }
  for (const auto& [table, column] : worded_columns) rows += scrub_column(db, table, column, pattern, only);
  rows += scrub_column(db, "blocks", "state", pattern, only);
  set_backups_hold_purged_text(db, true);
  transaction.commit();
  return rows;
}

bool is_redaction_current(Database& db) {
  return load_state(db, redaction_state).text() == text::redaction_version();
}

void redact_store_again(Database& db) {
  if (is_redaction_current(db)) return;
  Transaction transaction(db);
  std::int64_t rows = purge_unwanted_prompts(db);
  std::set<std::string> secrets;
  rows += rewrite_turns(db, std::nullopt, [&](const std::string& text) {
    std::string clean = text::redact(text);
    if (clean != text) std::ranges::move(text::secrets_in(text), std::inserter(secrets, secrets.end()));
    return clean;
  });
  // What was made from a turn may have the secret without the words that gave it away.
  const auto known = secrets.empty() ? nullptr : std::make_unique<TextPattern>(Strings(secrets.begin(), secrets.end()));
  const Rewrite rewrite = [&](const std::string& text) {
    return text::redact(known ? known->removed_from(text, text::redacted_mark) : text);
  };
  for (const auto& value : db.query("SELECT value FROM memories WHERE verbatim = ''").texts()) {
    if (rewrite(value) != value) purge_from_file_log(db, value);
  }
  for (const auto& table : ordinary_tables(db)) {
    if (table == "file_changes") continue;
    for (const auto& column : db.columns_of(table)) rows += rewrite_column(db, table, column, rewrite);
  }
  for (const auto& [table, column] : worded_columns) rows += rewrite_column(db, table, column, rewrite);
  if (rows > 0) set_backups_hold_purged_text(db, true);
  // What may be published is asked again too.
  db.execute("DELETE FROM state WHERE name GLOB 'settled:*'");
  save_state(db, redaction_state, text::redaction_version());
  transaction.commit();
}

void purge_from_file_log(Database& db, std::string_view value) {
  db.execute(R"(INSERT OR IGNORE INTO files_with_purged_text SELECT file FROM file_changes c WHERE instr(after, ?)
                AND id = (SELECT max(id) FROM file_changes WHERE file = c.file))",
             value);
  db.execute("DELETE FROM file_changes WHERE instr(before, ?1) OR instr(after, ?1)", value);
}

void keep_next_change_unlogged(Database& db, const Path& file) {
  db.execute("INSERT OR IGNORE INTO files_with_purged_text VALUES (?)", file);
}

void note_purged_line(Database& db, const Memory& memory) {
  Json lines = load_state(db, purged_lines_state);
  if (lines.is_null()) lines = Json::object();
  lines.set(purged_line_key(memory.scope == Scope::global ? 0 : memory.project, memory.value), now());
  save_state(db, purged_lines_state, lines);
}

Time when_purged(Database& db, RowId project, std::string_view value) {
  const Json lines = load_state(db, purged_lines_state);
  if (lines.is_null()) return 0;
  const auto known = memory_worded(db, project, value);
  if (known && known->standing.reason != Reason::purged) return 0;
  return std::max(lines[purged_line_key(project, value)].integer(), lines[purged_line_key(0, value)].integer());
}

Path vectors_file(const Places& places) {
  return places.data / "vectors.db";
}

void delete_vectors(const Places& places) {
  for (const char* ending : {"", "-wal", "-shm"}) fs::remove(vectors_file(places).native() + ending);
}

}  // namespace cm::index
