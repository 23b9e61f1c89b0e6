// One thing that `cm install` puts into one file, and how it goes in and comes out again.
#pragma once

#include <optional>
#include <string>

#include "index/records.h"

namespace cm::setup {

// A file's bytes, or nothing if there is no such file.
using Content = std::optional<std::string>;

enum class PartKind {
  agent_json,  // hooks or a server in an agent's JSON settings
  agent_toml,  // a server in an agent's TOML settings
  own_file,    // a file that is ours alone
  crontab,     // one line; `file` is only a name for it
  git_hook,    // one line
};
// As the receipt of an installation has them.
constexpr auto names_of(PartKind /*tag*/) {
  return std::to_array<std::string_view>({"agent_json", "codex_toml", "own_file", "crontab", "git_hook"});
}

struct Part {
  PartKind kind = PartKind::own_file;
  std::string owner;  // an agent's or a scheduler's name, "git-hook" or "decisions"
  std::string what;   // for people
  Path file;
  Json hooks;        // one matcher group for each event
  Json server;       // {command, args, env}
  std::string text;  // the file or the line
  Json found;        // what must be known of the file as it was, to leave it so again
};

// Ends each line that we add to a script or a crontab.
inline constexpr std::string_view line_tag = " # added by cm install";

// These throw for a file that does not parse.
std::string with_part(const Part& part, const Content& content);
Content without_part(const Part& part, const Content& content);

// The value of Part::found for a file that does not have the part yet.
Json describe_found(const Part& part, const Content& content);

// The optional post-commit hook, which runs after whatever hook the repository has.

inline constexpr std::string_view shell_header = "#!/bin/sh";

// `command` is a shell line. Throws outside a repository, and for a hook that is checked in.
Part git_hook_part(const Path& folder, const std::string& command);

// A shell script gets our line. Any other hook, a link or one that is switched off is moved aside and called from ours.
bool must_set_aside(const Path& hook);
Path set_aside_name(const Path& hook);

}  // namespace cm::setup
