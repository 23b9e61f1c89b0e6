#pragma once

#include <optional>
#include <string>

#include "base/files.h"

namespace cm {

// The value of an environment variable; an empty one counts as unset.
std::optional<std::string> environment(const char* name);

// Where cm and the agents keep their files.
struct Places {
  Path home;
  Path config;  // config.toml and the user's own word lists and prompts
  Path data;    // the store
  Path claude;
  Path codex;
  Path gemini;

  static Places from_environment();

  Path config_file() const { return config / "config.toml"; }
  Path store_file() const { return data / "store.db"; }
  // Reads a leading "~" as the home folder.
  Path expand(std::string_view path) const;
};

}  // namespace cm
