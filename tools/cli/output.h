#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/files.h"
#include "base/json.h"

namespace cm::cli {

// One line for people. Control characters, which stored text could use to drive the terminal, are left out.
void print_line(std::string_view line);
void print_lines(std::string_view text);

template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
  print_line(fmt::format(format, std::forward<Args>(args)...));
}

void print_json(const Json& json);

// In colour on a terminal.
void print_diff(std::string_view diff);

// Relative to the current folder if it lies below it.
std::string short_path(const Path& path);

// A status line on standard error that overwrites itself. Silent unless that is a terminal.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(std::string_view text);
  void clear();

 private:
  bool shown_ = false;
};

// Whether a person is there to answer: standard input and output are both a terminal.
bool is_interactive();

// The first of `keys` to be pressed, without waiting for Enter. Nothing at the end of input or on Ctrl-C.
std::optional<char> read_key_among(std::string_view keys);
// Empty at the end of input.
std::string read_typed_line();

}  // namespace cm::cli
