#include "index/format_1.h"

#include <algorithm>

#include "index/memories.h"

namespace cm::index {
namespace {

constexpr std::string_view deleted_ending = " was deleted on the default branch";
constexpr std::string_view off_branch_reason = "not in this branch's team file";
constexpr std::string_view taken_out_start = "taken out: ";

// SQLite gives 1 where an export gives true.
bool is_set(const Json& flag) {
  return flag.boolean() || flag.integer() != 0;
}

// What the rules of format 1 published counts as an order only until today's rules have read its source.
Grade grade_of(const Json& row, const Evidence& piece) {
  const std::string reason = row["reason"].text();
  const bool was_doubted =
      is_set(row["held"]) && !reason.starts_with("contradicts") && !reason.starts_with(taken_out_start);
  const bool was_firm = row["status"].text() == "active" || reason.ends_with(deleted_ending) ||
                        reason.starts_with("already in") || reason == "memory.require_review is on";
  if (piece.source == from_team) return Grade::team;
  if (was_doubted) return Grade::guess;
  if (piece.origin == Origin::agent) return piece.turn == 0 || was_firm ? Grade::noted : Grade::guess;
  if (piece.source == from_command_line || piece.source == from_block) return Grade::given;
  if (is_set(row["by_model"])) return was_firm ? Grade::sure : Grade::likely;
  if (!was_firm) return Grade::guess;
  return piece.origin == Origin::observed && row["category"].text() == "commands" ? Grade::works : Grade::order;
}

Deed deed_of_tombstone(std::string_view reason) {
  if (reason.starts_with("rejected")) return Deed::reject;
  if (reason.starts_with("deleted by hand")) return Deed::erase;
  if (reason.starts_with("removed from the team")) return Deed::leave_team;
  return reason == "purged" ? Deed::purge : Deed::forget;
}

// The last word of "edited by hand in CLAUDE.md".
std::string file_named_in(const std::string& reason) {
  return reason.ends_with(".md") ? reason.substr(reason.rfind(' ') + 1) : "";
}

void translate_memory(Database& db, const Json& row) {
  const std::string id = row["id"].text();
  const std::string reason = row["reason"].text();
  std::vector<Evidence> evidence = sightings_of(db, id);
  for (const auto& decision : translate_format_1(row, evidence)) add_decision(db, decision);
  for (const auto& piece : evidence) add_sighting(db, id, piece);
  if (reason.ends_with(deleted_ending)) {
    const std::string name = reason.substr(0, reason.size() - deleted_ending.size());
    note_absence(db, {id, Reason::name_deleted, name, row["decided"].integer()});
  }
  if (reason == off_branch_reason) note_absence(db, {id, Reason::off_branch, "", row["decided"].integer()});
}

// What the gate blocked had a table of its own.
constexpr const char* blocked_become_memories = R"(
  DELETE FROM blocked WHERE id IN (SELECT id FROM memories);
  INSERT INTO evidence (memory, source, origin, file, line, quote, time, turn, grade, confidence)
    SELECT id, source, e ->> 'origin', coalesce(e ->> 'file', ''), coalesce(e ->> 'line', 0), e ->> 'quote',
           coalesce(unixepoch(e ->> 'time') * 1000, 0), e ->> 'turn',
           iif(source = 'cli' AND e ->> 'origin' = 'person', 'given', 'guess'), candidate ->> 'confidence'
    FROM (SELECT *, candidate -> 'evidence' AS e FROM blocked);
  INSERT INTO memories (id, project, scope, category, key, value, confidence, importance, status, reason, other, reviewed,
                        pinned, heading, verbatim, paths, stated, decided, added, reason_code)
    SELECT id, project, candidate ->> 'scope', candidate ->> 'category', candidate ->> 'key', candidate ->> 'value',
           candidate ->> 'confidence', 1, 'blocked', 'repeats ' || coalesce(matches ->> '$[0].text', 'another line'), '',
           0, 0, '', '', coalesce(candidate -> 'paths', '[]'), time, time, time, 'repeats_line' FROM blocked;
  DROP TABLE blocked;
  DELETE FROM row_changes WHERE table_name = 'blocked';
)";

}  // namespace

std::vector<Decision> translate_format_1(const Json& row, std::vector<Evidence>& evidence) {
  const std::string id = row["id"].text();
  const std::string status = row["status"].text();
  const std::string reason = row["reason"].text();
  const Time decided = row["decided"].integer();
  for (auto& piece : evidence) {
    piece.grade = grade_of(row, piece);
    piece.confidence = std::max(0.01, row["confidence"].number());
    if (piece.grade == Grade::guess && is_set(row["held"])) piece.doubt = reason;
  }
  std::vector<Decision> decisions;
  if (is_set(row["pinned"]) || is_set(row["reviewed"])) {
    decisions.push_back({id, is_set(row["pinned"]) ? Deed::write : Deed::accept,
                         status == "active" ? decided : std::min(row["stated"].integer(), decided - one_second),
                         file_named_in(reason)});
  }
  if (status == "superseded") decisions.push_back({id, Deed::replace, decided, row["superseded_by"].text()});
  if (status == "forgotten") decisions.push_back({id, deed_of_tombstone(reason), decided, file_named_in(reason)});
  if (status == "pending" && reason.starts_with(taken_out_start)) decisions.push_back({id, Deed::take_out, decided});
  return decisions;
}

void finish_format_2(Database& db) {
  const auto rows = db.query(R"(SELECT json_object('id', id, 'category', category, 'status', status, 'reason', reason,
                                  'superseded_by', other, 'held', held, 'reviewed', reviewed, 'pinned', pinned,
                                  'confidence', confidence, 'stated', stated, 'decided', decided,
                                  'by_model', id IN model_backed) FROM memories)")
                        .all([](Rows& row) { return row.json(); });
  for (const Json& row : rows) translate_memory(db, row);
  // Until each project is next settled, any reason of the right status will do.
  db.execute_script(R"(UPDATE memories SET added = iif(status = 'stale', 0, decided), reason_code = CASE status
                         WHEN 'active' THEN 'ordered' WHEN 'pending' THEN 'unsure' WHEN 'superseded' THEN 'replaced'
                         WHEN 'stale' THEN 'faded' ELSE 'forgotten' END;
                       ALTER TABLE memories DROP COLUMN held;
                       DROP TABLE model_backed;)");
  db.execute_script(blocked_become_memories);
}

}  // namespace cm::index
