#include "index/mentions.h"

namespace cm {

std::vector<Mention> mentions_of(Database& db, std::string_view canonical_name, std::optional<RowId> project) {
  return db
      .query(R"(SELECT source, body ->> 'slug', body ->> 'thesis', body ->> '$.importance.score' AS score,
                       json_group_array(section) FILTER (WHERE section != '')
                FROM mentions JOIN entries ON entries.id = source JOIN sources ON sources.id = source
                WHERE concept = ? AND (? OR project = ? OR kind = 'note')
                GROUP BY source ORDER BY score DESC, started DESC, source)",
             canonical_name, !project, project.value_or(0))
      .all([](Rows& row) {
        return Mention{row.text(), row.text(), row.text(), row.small_integer(), row.json().texts()};
      });
}

std::map<std::string, std::int64_t> mention_counts(Database& db, std::optional<RowId> project) {
  std::map<std::string, std::int64_t> counts;
  for (Rows row = db.query(R"(SELECT concept, count(DISTINCT source) FROM mentions JOIN sources ON id = source
                              WHERE ? OR project = ? OR kind = 'note' GROUP BY concept)",
                           !project, project.value_or(0));
       row.next();) {
    const std::string name = row.text();
    counts[name] = row.integer();
  }
  return counts;
}

}  // namespace cm
