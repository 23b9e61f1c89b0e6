#include "index/retention.h"

#include <fmt/format.h>
#include <zstd.h>

#include "base/error.h"
#include "index/records.h"

namespace cm::index {
namespace {

// Of conversations that have been dreamt. Notes and commits are no history that piles up, and have no end to go by.
std::string droppable() {
  return fmt::format(R"(
  turns.id NOT IN (SELECT turn FROM evidence UNION SELECT turn FROM idea_evidence
                   UNION SELECT turn FROM routine_evidence)
  AND turns.time > 0 AND EXISTS (
    SELECT 1 FROM sources s WHERE s.id = turns.source AND turns.id <= s.dreamt_to AND s.{}))",
                     is_conversation_sql);
}

// Deleting a turn is taken for a privacy purge, which would have a model read the rest of its source again.
std::int64_t drop_turns(Database& db, Time before, std::string_view condition) {
  Transaction transaction(db);
  db.execute_script("CREATE TEMP TABLE kept_progress AS SELECT * FROM model_progress");
  const auto dropped =
      db.execute(fmt::format("DELETE FROM turns WHERE time < ? AND {} AND {}", condition, droppable()), before);
  db.execute_script("INSERT OR IGNORE INTO model_progress SELECT * FROM kept_progress; DROP TABLE kept_progress");
  transaction.commit();
  return dropped;
}

// A zstd frame, whose first bytes no valid UTF-8 starts with.
std::string frozen(std::string_view text) {
  constexpr int level = 12;
  std::string frame(ZSTD_compressBound(text.size()), '\0');
  const size_t size = ZSTD_compress(frame.data(), frame.size(), text.data(), text.size(), level);
  if (ZSTD_isError(size) != 0) fail("cannot compress a turn: {}", ZSTD_getErrorName(size));
  frame.resize(size);
  return frame;
}

}  // namespace

std::int64_t drop_tool_events(Database& db, Time before) {
  return drop_turns(db, before, "kind IN ('command', 'write', 'read')");
}

std::int64_t drop_conversations(Database& db, Time before) {
  return drop_turns(db, before, "true");
}

std::int64_t drop_old_records(Database& db, Time before) {
  Transaction transaction(db);
  std::int64_t dropped = db.execute("DELETE FROM working_notes WHERE expires < ?", now());
  for (const char* sql : {"DELETE FROM runs WHERE time < ?", "DELETE FROM model_calls WHERE time < ?",
                          "DELETE FROM checkpoints WHERE time < ? AND name = source"}) {
    dropped += db.execute(sql, before);
  }
  db.execute("DELETE FROM row_changes WHERE run NOT IN (SELECT id FROM runs)");
  db.execute("DELETE FROM file_changes WHERE run NOT IN (SELECT id FROM runs)");
  transaction.commit();
  return dropped;
}

std::int64_t compress_turns(Database& db, Time before) {
  constexpr int shortest = 400;  // below this a frame saves next to nothing
  Transaction transaction(db);
  std::int64_t compressed = 0;
  const auto ids = db.query(R"(SELECT id FROM turns WHERE time < ? AND kind IN ('reply', 'brief')
                               AND typeof(text) = 'text' AND length(text) >= ?)",
                            before, shortest)
                       .all([](Rows& row) { return row.integer(); });
  for (const RowId id : ids) {
    const std::string text = db.query("SELECT text FROM turns WHERE id = ?", id).texts().at(0);
    const std::string frame = frozen(text);
    if (frame.size() < text.size())
      compressed += db.execute("UPDATE turns SET text = CAST(? AS BLOB) WHERE id = ?", frame, id);
  }
  transaction.commit();
  return compressed;
}

Time time_of_oldest_share(Database& db, double share) {
  return db.integer(
      fmt::format(R"(WITH sized AS (SELECT time, 50 + length(text) + length(detail) AS size FROM turns WHERE {})
                                   SELECT time + 1 FROM (SELECT time, sum(size) OVER (ORDER BY time) AS so_far,
                                                                sum(size) OVER () AS total FROM sized)
                                   WHERE so_far >= ? * total ORDER BY time LIMIT 1)",
                  droppable()),
      share);
}

std::int64_t bytes_in_use(Database& db) {
  return (db.integer("PRAGMA page_count") - db.integer("PRAGMA freelist_count")) * db.integer("PRAGMA page_size");
}

void compact(Database& db) {
  db.execute_script("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
}

std::string thawed(std::string stored) {
  if (!stored.starts_with("\x28\xB5\x2F\xFD")) return stored;
  constexpr size_t longest = size_t{64} << 20U;
  // zstd's codes for an unknown size and for an error are larger still.
  const auto size = ZSTD_getFrameContentSize(stored.data(), stored.size());
  std::string text(size <= longest ? size : 0, '\0');
  if (ZSTD_decompress(text.data(), text.size(), stored.data(), stored.size()) != size) {
    fail("the store holds a damaged turn; run `cm doctor --repair`");
  }
  return text;
}

}  // namespace cm::index
