#include "tools/cli/terminal.h"

#include <termios.h>
#include <unistd.h>

#include <cstdio>

namespace cm {

bool is_interactive() {
  return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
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

std::string read_typed_line() {
  std::fflush(stdout);
  std::string line;
  for (char c = 0; read(STDIN_FILENO, &c, 1) == 1 && c != '\n';) line += c;
  return line;
}

}  // namespace cm
