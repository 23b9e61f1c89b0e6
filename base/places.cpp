#include "base/places.h"

#include <cstdlib>

#include "base/error.h"

namespace cm {

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

Places Places::from_environment() {
  const auto home = environment("HOME");
  if (!home) fail("HOME is not set");
  Places places{.home = real_path(*home)};
  places.config = places.folder("CM_HOME", places.folder("XDG_CONFIG_HOME", places.home / ".config") / "cm");
  places.data = places.folder("CM_HOME", places.folder("XDG_DATA_HOME", places.home / ".local/share") / "cm");
  return places;
}

Path Places::folder(const char* variable, const Path& fallback) const {
  const auto value = environment(variable);
  return value ? fs::absolute(expand(*value)).lexically_normal() : fallback;
}

Path Places::expand(std::string_view path) const {
  if (path == "~") return home;
  return path.starts_with("~/") ? home / path.substr(2) : Path(path);
}

}  // namespace cm
