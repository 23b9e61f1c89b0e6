#include "index/recall_memories.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "index/memories.h"
#include "index/retention.h"
#include "text/search_terms.h"

namespace cm::index {

std::vector<Memory> searchable_memories(Database& db, std::optional<RowId> project) {
  return db
      .query(fmt::format(R"(SELECT id, project, key, value, reason_code, stated FROM memories
                            WHERE status IN ('active', 'pending') AND ({}))",
                         project ? "project = ? OR scope = 'global'" : "? = 0"),
             project.value_or(0))
      .all([](Rows& row) {
        return Memory{.id = row.text(),
                      .project = row.integer(),
                      .key = row.text(),
                      .value = row.text(),
                      .standing = {.reason = row.named<Reason>(), .stated = row.integer()}};
      });
}

std::vector<MemoryLine> active_memory_lines(Database& db, RowId project, Time sessions_since) {
  return db
      .query(R"(SELECT rowid, key, value, paths != '[]' FROM memories
                WHERE project = ?1 AND status = 'active' AND (scope != 'session' OR stated >= ?2)
                UNION ALL
                SELECT rowid, key, value, 0 FROM memories WHERE scope = 'global' AND status = 'active' AND project != ?1)",
             project, sessions_since)
      .all([](Rows& row) { return MemoryLine{row.integer(), row.text(), row.text(), row.flag()}; });
}

Memory memory_of(Database& db, const MemoryLine& line) {
  Rows row = db.query("SELECT id FROM memories WHERE rowid = ?", line.row);
  return find_memory(db, row.next() ? row.text() : "").value_or(Memory{});
}

std::vector<Habit> habits_of(Database& db, RowId project) {
  return db.query("SELECT term, share FROM habits WHERE project = ?", project).all([](Rows& row) {
    return Habit{row.text(), row.number()};
  });
}

std::vector<Path> block_files(Database& db, RowId project, const Path& checkout) {
  return db
      .query(R"(SELECT file FROM blocks WHERE checkout IN ('', (
                  SELECT root FROM checkouts JOIN blocks ON checkout = root WHERE project = ? ORDER BY root != ?, root)))",
             project, checkout)
      .all([](Rows& row) { return Path(row.text()); });
}

namespace {

constexpr int conversations = 40;
constexpr size_t prompt_bytes = 600;
constexpr double unseen_prompts = 20;  // keeps a word of three prompts in five from seeming a habit
constexpr double least_share = 0.02;

}  // namespace

void learn_habits(Database& db, RowId project) {
  text::SearchAnalyser analyser;
  std::map<std::string, int> counts;
  double prompts = unseen_prompts;
  Rows rows = db.query(fmt::format(R"(SELECT text FROM turns INDEXED BY turns_typed_by_source
                          WHERE kind IN ('prompt', 'refusal', 'answer') AND +kind = 'prompt' AND source IN (
                            SELECT id FROM sources WHERE project = ? AND parent = ''
                            AND {} ORDER BY ended DESC LIMIT ?))",
                                   is_conversation_sql),
                       project, conversations);
  for (; rows.next(); ++prompts) {
    Strings terms = analyser.terms(thawed(rows.text()).substr(0, prompt_bytes));
    std::ranges::sort(terms);
    terms.erase(std::unique(terms.begin(), terms.end()), terms.end());
    for (const auto& term : terms) ++counts[term];
  }
  Transaction transaction(db);
  db.execute("DELETE FROM habits WHERE project = ?", project);
  for (const auto& [term, count] : counts) {
    const double share = (count - 1) / prompts;
    if (share >= least_share) db.execute("INSERT INTO habits VALUES (?, ?, ?)", project, term, share);
  }
  transaction.commit();
}

}  // namespace cm::index
