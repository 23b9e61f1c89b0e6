#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/places.h"
#include "base/settings.h"
#include "index/database.h"

namespace cm::index {

enum class Access {
  read,      // creates nothing: a store that does not exist reads as empty
  append,    // small writes that need not wait for a dream to end
  write,     // one such process at a time; others wait for it
  rehearse,  // as write, on a copy that is thrown away, and no file is written
};

// The format that this build writes.
int store_format();
// In one transaction, so that a store is whole in one format or the other however the process ends.
void migrate(Database& db, const Path& file, int to_format = store_format());

// The open store, with the settings and places that every stage needs beside it.
class Store {
 public:
  explicit Store(Access access);

  Database& db() { return *database_; }
  Access access() const { return access_; }

  Places places;
  Settings settings;

 private:
  Access access_;
  std::optional<FileLock> lock_;
  std::unique_ptr<Database> database_;
};

// Small named facts, such as that a hint was shown. Null if never set.
Json load_state(Database& db, std::string_view name);
void save_state(Database& db, std::string_view name, const Json& value);

}  // namespace cm::index
