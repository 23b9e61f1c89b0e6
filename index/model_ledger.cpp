#include "index/model_ledger.h"

namespace cm::index {

RowId book_call(Database& db, std::string_view model, std::int64_t input_tokens) {
  db.execute("INSERT INTO model_calls VALUES (NULL, ?, ?, ?, 0, 0)", now(), model, input_tokens);
  return db.last_row_id();
}

void settle_call(Database& db, RowId call, const Spending& spent) {
  db.execute("UPDATE model_calls SET input_tokens = ?, output_tokens = ?, cost_usd = ? WHERE id = ?",
             spent.input_tokens, spent.output_tokens, spent.cost_usd, call);
}

void cancel_call(Database& db, RowId call) {
  db.execute("DELETE FROM model_calls WHERE id = ?", call);
}

Spending spending_since(Database& db, Time start) {
  Rows row = db.query(
      "SELECT count(*), sum(input_tokens), sum(output_tokens), sum(cost_usd) FROM model_calls WHERE time >= ?", start);
  row.next();
  return {row.integer(), row.integer(), row.integer(), row.number()};
}

ModelProgress model_progress(Database& db, std::string_view source) {
  Rows row = db.query("SELECT * FROM model_progress WHERE source = ?", source);
  if (!row.next()) return {.source = std::string(source)};
  return {row.text(), row.integer(), row.text(), row.small_integer()};
}

void save_model_progress(Database& db, const ModelProgress& progress) {
  db.execute("INSERT OR REPLACE INTO model_progress VALUES (?, ?, ?, ?)", progress.source, progress.read_to,
             progress.problem, progress.failures);
}

Strings sources_unread_by_model(Database& db, RowId project) {
  return db
      .query(R"(SELECT s.id FROM sources s LEFT JOIN model_progress p ON p.source = s.id
                WHERE s.project = ? AND NOT s.hidden AND EXISTS (
                  SELECT 1 FROM turns t WHERE t.source = s.id AND t.id > coalesce(p.read_to, 0) AND t.id <= s.dreamt_to
                    AND t.kind IN ('prompt', 'refusal', 'answer') AND t.origin IN ('person', 'script'))
                ORDER BY s.started, s.id)",
             project)
      .texts();
}

}  // namespace cm::index
