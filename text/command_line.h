// Whether a shell line runs a command, in any of the spellings that data/checks/spellings.txt knows.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/strings.h"

namespace cm::text {

// It is parsed once, and only if it names a program that is asked for. `line` must outlive it.
class CommandLine {
 public:
  explicit CommandLine(std::string_view line) : line_(line) {}

  // Whether one of its commands has the pattern's program, its subcommand, its other words in order, and its flags.
  // One that also has the word or flag `unless` does not count. Nor does one behind a launcher that `rule` allows:
  // "Use uv, never `pytest`" allows `uv run pytest`.
  bool runs(std::string_view pattern, std::string_view unless = {}, std::string_view rule = {}) const;
  // The same, but generous: behind any launcher, with any flags, and `test:ci` for `test`.
  bool may_run(std::string_view pattern) const;

 private:
  struct Command {
    Strings words;
    std::string launcher;
  };

  Strings words_if_named(std::string_view pattern) const;
  const std::vector<Command>& commands() const;

  std::string_view line_;
  mutable std::optional<std::vector<Command>> commands_;
};

}  // namespace cm::text
