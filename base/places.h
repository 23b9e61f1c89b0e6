#pragma once

#include <optional>
#include <string>

#include "base/files.h"

namespace cm {

// The value of an environment variable; an empty one counts as unset.
std::optional<std::string> environment(const char* name);

// Where cm keeps its files.
struct Places {
  Path home;
  Path config;  // config.toml and the user's own word lists and prompts
  Path data;    // the store

  static Places from_environment();

  Path config_file() const { return config / "config.toml"; }
  Path store_file() const { return data / "store.db"; }
  // Held by the one process that has the store open to write.
  Path lock_file() const { return data / "store.lock"; }
  // The folder that an environment variable names, as an absolute path.
  Path folder(const char* variable, const Path& fallback) const;
  // Reads a leading "~" as the home folder.
  Path expand(std::string_view path) const;
  // The real path of one that a person typed.
  Path resolve(std::string_view path) const { return real_path(expand(path)); }
};

}  // namespace cm
