#include "index/novelty.h"

namespace cm {
namespace {

// CROSS JOIN fixes the order. A rare concept is quickest found from its mentions, and a common one from the project's
// sources: its mentions are mostly other projects'.
std::string mentions_with_sources(Database& db, std::string_view concept_name) {
  const bool is_common = db.integer("SELECT 1 FROM mentions WHERE concept = ? LIMIT 1 OFFSET 100", concept_name) != 0;
  return is_common ? "SELECT 1 FROM sources s CROSS JOIN mentions m ON s.id = m.source "
                   : "SELECT 1 FROM mentions m CROSS JOIN sources s ON s.id = m.source ";
}

}  // namespace

bool is_covered_earlier(Database& db, const Source& source, std::string_view concept_name) {
  return db.integer(mentions_with_sources(db, concept_name) +
                        "WHERE m.concept = ? AND s.project = ? AND (s.started, s.id) < (?, ?) LIMIT 1",
                    concept_name, source.project, source.started, source.id) != 0;
}

bool has_earlier_flagship_on(Database& db, const Source& source, const Strings& concepts) {
  return db.integer(mentions_with_sources(db, concepts.back()) +
                        "WHERE m.concept = ?1 AND m.section = '' AND s.project = ?2 AND (s.started, s.id) < (?3, ?4) "
                        "AND CASE WHEN EXISTS (SELECT 1 FROM json_each(?5) wanted WHERE NOT EXISTS "
                        "    (SELECT 1 FROM mentions WHERE source = s.id AND concept = wanted.value)) THEN 0 "
                        "  ELSE (SELECT body ->> '$.importance.score' FROM entries WHERE id = s.id) >= 7 END LIMIT 1",
                    concepts.back(), source.project, source.started, source.id, Json(concepts)) != 0;
}

}  // namespace cm
