#include "index/usage.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include "base/error.h"

namespace cm::index {
namespace {

Path log_in(const Path& data_folder) {
  return data_folder / "usage.log";
}

void record_use(Database& db, std::string_view id, Use use, Time time) {
  db.execute(R"(INSERT INTO usage VALUES (?1, ?5, ?2, ?3, ?4)
                ON CONFLICT DO UPDATE SET hits = hits + ?2, pulls = pulls + ?3, last = max(last, ?4))",
             id, use == Use::hit, use == Use::pull, time, time / one_day);
}

}  // namespace

Usage usage_of(Database& db, std::string_view id, Time since, Time until) {
  Rows row = db.query("SELECT sum(hits), sum(pulls), max(last) FROM usage WHERE id = ? AND last >= ? AND last < ?", id,
                      since, until);
  return row.next() ? Usage{row.integer(), row.integer(), row.integer()} : Usage{};
}

Strings sources_with_uncounted_use(Database& db) {
  return db
      .query(R"(SELECT id FROM (SELECT id, sum(hits) AS hits, sum(pulls) AS pulls FROM usage GROUP BY id)
                CROSS JOIN entries USING (id)
                WHERE id NOT LIKE 'note:%' AND (hits != coalesce(body ->> '$.importance.factors.uses', 0)
                  OR (pulls > 0 AND body ->> '$.importance.factors.read_in_depth' IS NOT 1)))")
      .texts();
}

void note_use(const Path& data_folder, const Strings& ids, Use use) {
  if (ids.empty()) return;
  std::string lines;
  for (const auto& id : ids)
    lines += fmt::format("{}\t{}\t{}\n", now(), use == Use::hit ? "hit" : "pull", one_line(id));
  const Descriptor log(open(log_in(data_folder).c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
  // A count that is lost is not worth failing a search for.
  if (log) [[maybe_unused]]
    const auto written = write(log.get(), lines.data(), lines.size());
}

std::int64_t unabsorbed_uses(const Path& data_folder, std::string_view id) {
  const std::string log = read_if_exists(log_in(data_folder)).value_or("");
  const std::string end = fmt::format("\t{}", id);
  return std::ranges::count_if(split_lines(log), [&](std::string_view line) { return line.ends_with(end); });
}

void absorb_noted_use(Database& db, const Path& data_folder) {
  if (!is_file(log_in(data_folder))) return;
  // The transaction comes first: it keeps two processes from taking the log at once.
  Transaction transaction(db);
  const Path taken = data_folder / "usage.taken";
  std::error_code already_taken;
  fs::rename(log_in(data_folder), taken, already_taken);
  if (already_taken) return;
  const std::string log = read_file(taken);
  for (const auto line : split_lines(log)) {
    const auto fields = split(line, '\t');
    if (fields.size() != 3) continue;
    record_use(db, fields[2], fields[1] == "hit" ? Use::hit : Use::pull, parse_integer(fields[0]).value_or(0));
  }
  transaction.commit();
  fs::remove(taken);
}

}  // namespace cm::index
