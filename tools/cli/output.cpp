#include "tools/cli/output.h"

#include <termios.h>
#include <unistd.h>

#include <cstdio>

#include "base/places.h"
#include "base/strings.h"
#include "base/unicode.h"

namespace cm::cli {
namespace {

bool is_terminal(int stream) {
  return isatty(stream) != 0 && environment("TERM") != "dumb";
}

std::string printable(std::string_view text) {
  std::string safe = to_valid_utf8(text);
  std::erase_if(safe, [](char c) { return static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t'; });
  return safe;
}

std::optional<char> read_key() {
  termios usual{};
  tcgetattr(STDIN_FILENO, &usual);
  termios raw = usual;
  // Ctrl-C comes as a key, so that the terminal is always put back.
  raw.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO | ISIG);
  raw.c_cc[VMIN] = 1;
  raw.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  std::fflush(stdout);
  char key = 0;
  const bool got_one = read(STDIN_FILENO, &key, 1) == 1;
  tcsetattr(STDIN_FILENO, TCSANOW, &usual);
  return got_one && key != '\x03' && key != '\x04' ? std::optional(key) : std::nullopt;
}

}  // namespace

void print_line(std::string_view line) {
  fmt::print("{}\n", printable(line));
}

void print_lines(std::string_view text) {
  for (const auto line : split_lines(text)) print_line(line);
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

bool is_interactive() {
  return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
}

std::optional<char> read_key_among(std::string_view keys) {
  std::optional<char> key = read_key();
  while (key && keys.find(*key) == std::string_view::npos) key = read_key();
  return key;
}

std::string read_typed_line() {
  std::fflush(stdout);
  std::string line;
  for (char c = 0; read(STDIN_FILENO, &c, 1) == 1 && c != '\n';) line += c;
  return line;
}

}  // namespace cm::cli
