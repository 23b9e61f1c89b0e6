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
  // One that also has the word or flag `unless` does not count.
  bool runs(std::string_view pattern, std::string_view unless = {}) const;
  // The same, but generous: behind any launcher, with any flags, and `test:ci` for `test`.
  bool may_run(std::string_view pattern) const;

 private:
  Strings words_if_named(std::string_view pattern) const;
  const std::vector<Strings>& commands() const;

  std::string_view line_;
  mutable std::optional<std::vector<Strings>> commands_;
};

}  // namespace cm::text
