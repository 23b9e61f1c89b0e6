#include "index/blocked.h"

#include "index/record_json.h"

namespace cm {
namespace {

Blocked read_blocked(Rows& row) {
  Blocked blocked{.id = row.text(), .project = row.integer()};
  const Json candidate = row.json();
  const Json evidence = candidate["evidence"];
  blocked.candidate = candidate_from_json(candidate);
  blocked.candidate.evidence = {.source = evidence["source"].text(),
                                .origin = from_name<Origin>(evidence["origin"].text()).value_or(Origin::agent),
                                .file = evidence["file"].text(),
                                .line = evidence["line"].integer(),
                                .quote = evidence["quote"].text(),
                                .time = parse_time(evidence["time"].text()).value_or(0),
                                .turn = evidence["turn"].integer()};
  blocked.matches = row.json();
  blocked.time = row.integer();
  return blocked;
}

}  // namespace

void add_blocked(Database& db, const Blocked& blocked) {
  const Evidence& evidence = blocked.candidate.evidence;
  db.execute("INSERT OR IGNORE INTO blocked VALUES (?, ?, ?, ?, ?, ?)", blocked.id, blocked.project, evidence.source,
             to_json(blocked.candidate).set("evidence", to_json(evidence).set("turn", evidence.turn)), blocked.matches,
             blocked.time);
}

void remove_blocked(Database& db, std::string_view id) {
  db.execute("DELETE FROM blocked WHERE id = ?", id);
}

std::vector<Blocked> list_blocked(Database& db, std::optional<RowId> project) {
  return db
      .query("SELECT id, project, candidate, matches, time FROM blocked WHERE ? OR project = ? ORDER BY rowid",
             !project, project.value_or(0))
      .all(read_blocked);
}

}  // namespace cm
