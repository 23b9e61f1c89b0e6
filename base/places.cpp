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
  const auto folder = [&](const char* variable, const Path& fallback) {
    const auto value = environment(variable);
    return value ? fs::absolute(places.expand(*value)).lexically_normal() : fallback;
  };
  places.config = folder("CM_HOME", folder("XDG_CONFIG_HOME", places.home / ".config") / "cm");
  places.data = folder("CM_HOME", folder("XDG_DATA_HOME", places.home / ".local/share") / "cm");
  places.claude = folder("CLAUDE_CONFIG_DIR", places.home / ".claude");
  places.codex = folder("CODEX_HOME", places.home / ".codex");
  places.gemini = places.home / ".gemini";
  return places;
}

Path Places::expand(std::string_view path) const {
  if (path == "~") return home;
  return path.starts_with("~/") ? home / path.substr(2) : Path(path);
}

}  // namespace cm
