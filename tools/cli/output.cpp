#include "tools/cli/output.h"

#include <unistd.h>

#include <cstdio>

#include "base/places.h"
#include "base/text.h"
#include "base/unicode.h"

namespace cm {
namespace {

bool is_terminal(int stream) {
  return isatty(stream) != 0 && environment("TERM") != "dumb";
}

std::string printable(std::string_view text) {
  std::string safe = to_valid_utf8(text);
  std::erase_if(safe, [](char c) { return static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t'; });
  return safe;
}

}  // namespace

void print_line(std::string_view line) {
  fmt::print("{}\n", printable(line));
}

void print_json(const Json& json) {
  fmt::print("{}\n", json.dump());
}

void print_diff(std::string_view diff) {
  const bool coloured = is_terminal(STDOUT_FILENO) && !environment("NO_COLOR");
  for (const auto line : split_lines(diff)) {
    if (coloured && (line.starts_with('+') || line.starts_with('-'))) {
      fmt::print("\x1b[{}m{}\x1b[0m\n", line.starts_with('+') ? 32 : 31, printable(line));
    } else {
      print_line(line);
    }
  }
}

std::string short_path(const Path& path) {
  std::error_code means_unknown;
  const Path here = fs::current_path(means_unknown);
  return is_within(path, here) && path != here && here != "/" ? path.lexically_relative(here) : path;
}

void ProgressLine::show(std::string_view text) {
  if (!is_terminal(STDERR_FILENO)) return;
  fmt::print(stderr, "\x1b[K{}\r", printable(text));
  shown_ = true;
}

void ProgressLine::clear() {
  if (shown_) std::fputs("\x1b[K", stderr);
  shown_ = false;
}

}  // namespace cm
