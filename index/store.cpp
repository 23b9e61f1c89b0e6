#include "index/store.h"

#include <cstdio>

#include "base/error.h"
#include "base/resources.h"
#include "index/format_1.h"

namespace cm::index {
namespace {

// The files in index/schema/N/ take a store from format N - 1 to N. A released step never changes: add another.
constexpr int newest_format = 2;

int format_of(Database& db, const Path& file) {
  const auto format = static_cast<int>(db.integer("PRAGMA user_version"));
  if (format > store_format()) {
    fail("{} has format {}, and this cm reads up to {}: upgrade cm", file.string(), format, store_format());
  }
  return format;
}

FileLock take_writers_lock(const Path& file) {
  if (auto lock = FileLock::try_to_take(file)) return std::move(*lock);
  fmt::print(stderr, "cm: waiting for another cm to finish\n");
  return FileLock::wait_for(file);
}

}  // namespace

int store_format() {
  return newest_format;
}

void migrate(Database& db, const Path& file, int to_format) {
  if (format_of(db, file) >= to_format) return;
  db.execute_script("PRAGMA journal_mode = WAL");
  Transaction transaction(db);
  // Asked again, since another process may have got here first.
  for (int format = format_of(db, file) + 1; format <= to_format; ++format) {
    for (const auto& script : resources_in(fmt::format("index/schema/{}/", format))) {
      db.execute_script(std::string(script.content));
    }
    if (format == 2) finish_format_2(db);
    db.execute_script(fmt::format("PRAGMA user_version = {}", format));
  }
  transaction.commit();
}

Store::Store(Access access)
    : places(Places::from_environment()), settings(Settings::load(places.config_file())), access_(access) {
  const Path file = places.store_file();
  const bool creates = access == Access::append || access == Access::write;
  if (creates) make_private_folder(places.data);
  if (access == Access::write) lock_ = take_writers_lock(places.lock_file());

  const bool on_disk = creates || (access == Access::read && is_file(file));
  database_ = std::make_unique<Database>(on_disk ? file : Path());
  if (access == Access::rehearse && is_file(file)) {
    Database original(file);
    database_->copy_from(original);
  }
  migrate(*database_, file);
  // With WAL, NORMAL survives a crash intact. secure_delete keeps purged text out of free pages.
  database_->execute_script("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON");
  // A backfill touches index pages all over the file.
  if (access == Access::write) {
    database_->execute_script("PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 8000");
  }
}

Json load_state(Database& db, std::string_view name) {
  Rows rows = db.query("SELECT value FROM state WHERE name = ?", name);
  return rows.next() ? rows.json() : Json();
}

void save_state(Database& db, std::string_view name, const Json& value) {
  db.execute("INSERT INTO state VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2", name, value);
}

}  // namespace cm::index
