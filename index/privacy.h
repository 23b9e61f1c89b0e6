// What is never stored. docs/privacy.md has the rules.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "index/projects.h"

namespace cm::index {

// cm's own prompts carry this. A transcript whose first prompt has it is hidden, whatever the settings say.
inline constexpr std::string_view own_run_marker = "cm:private";

bool holds_marker(std::string_view typed, std::string_view marker);

// The privacy settings that hold in one folder.
struct PrivacyRules {
  Strings excluded;     // absolute paths and glob patterns
  Strings markers;      // in lower case
  Strings own_markers;  // those of the user's own settings, which alone may erase
  bool folder_is_excluded = false;

  // Whether the path, or a folder above it, is excluded.
  bool excludes(std::string_view path) const;
  // Whether a word of a command that runs in `folder` is an excluded path.
  bool is_named_in(std::string_view command, std::string_view folder) const;
  // As a word of its own.
  bool has_marker(std::string_view typed) const;
  bool has_own_marker(std::string_view typed) const;
};

// Remembers its answers, which stay at their address: keep one for a batch. Starts no process.
class Privacy {
 public:
  // A repository's settings come from strangers: they keep text out, and never erase any.
  enum class Use { keeping_out, erasing };

  explicit Privacy(Store& store, Use use = Use::keeping_out);

  // Both throw if the project's settings file does not parse, since it might have excluded something.
  const PrivacyRules& rules_in(const Path& folder, RowId project);
  bool excludes(const Source& source);

  // Whether a hook saw the conversation run with CM_DISABLE. It leaves an empty file, named by the session's id, in the
  // folder `disabled` beside the store.
  bool is_switched_off(std::string_view source) const;

 private:
  Store& store_;
  Use use_;
  std::set<std::string, std::less<>> switched_off_;
  std::map<std::pair<std::string, RowId>, PrivacyRules> rules_;
};

// Notes when each excluded folder was made, by which it is known after a rename.
void note_excluded_folders(Store& store);

bool is_excluded(Store& store, const Location& location);

}  // namespace cm::index
