#include "index/notes.h"

#include "index/purge.h"
#include "index/sources.h"

namespace cm::index {

void save_note_folder(Database& db, const NoteFolder& folder) {
  db.execute("INSERT OR REPLACE INTO note_folders VALUES (?, ?)", folder.path, folder.project);
}

bool remove_note_folder(Database& db, const Path& path) {
  return db.execute("DELETE FROM note_folders WHERE path = ?", path) > 0;
}

std::vector<NoteFolder> list_note_folders(Database& db) {
  return db.query("SELECT * FROM note_folders ORDER BY path").all([](Rows& row) {
    return NoteFolder{row.text(), row.integer()};
  });
}

std::vector<Source> list_note_sources(Database& db) {
  std::vector<Source> sources;
  for (const auto& id : db.query("SELECT id FROM sources WHERE id GLOB 'note:*' ORDER BY id").texts()) {
    sources.push_back(*find_source(db, id));
  }
  return sources;
}

Strings notes_without_entry(Database& db) {
  return db.query("SELECT id FROM sources WHERE id GLOB 'note:*' AND id NOT IN (SELECT id FROM entries)").texts();
}

void remove_note_source(Database& db, std::string_view id) {
  purge_source_text(db, id);
  db.execute("DELETE FROM sources WHERE id = ?", id);
}

void Mean::add(std::optional<double> value, std::int64_t views) {
  if (!value) return;
  sum += *value * static_cast<double>(views);
  weight += static_cast<double>(views);
}

void PageViews::add(const PageViews& other) {
  views += other.views;
  scroll = {scroll.sum + other.scroll.sum, scroll.weight + other.scroll.weight};
  dwell = {dwell.sum + other.dwell.sum, dwell.weight + other.dwell.weight};
}

void save_page_views(Database& db, const PageViews& row) {
  db.execute("INSERT OR REPLACE INTO page_views VALUES (?, ?, ?, nullif(?, -1), nullif(?, -1))", row.page, row.day,
             row.views, row.scroll.value().value_or(-1), row.dwell.value().value_or(-1));
}

std::vector<PageViews> list_page_views(Database& db, const Period& period) {
  return db
      .query(R"(SELECT page, day, views, coalesce(scroll, -1), coalesce(dwell, -1) FROM page_views
                WHERE day = 0 OR day > ? AND day <= ?)",
             period.since - one_day, period.until)
      .all([](Rows& row) {
        PageViews result{row.text(), row.integer(), row.integer()};
        for (Mean* mean : {&result.scroll, &result.dwell}) {
          if (const double value = row.number(); value >= 0) mean->add(value, result.views);
        }
        return result;
      });
}

}  // namespace cm::index
