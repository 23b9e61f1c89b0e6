#include "text/shell_line.h"

#include <re2/re2.h>

#include "base/strings.h"

namespace cm::text {
namespace {

struct Piece {
  std::string_view text;
  std::string_view then;  // the operator after it; empty for the last
};

std::vector<Piece> pieces_of(std::string_view line) {
  std::vector<Piece> pieces;
  size_t start = 0;
  char quote = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (quote != 0 || c == '"' || c == '\'') {
      quote = quote == 0 ? c : c == quote ? '\0' : quote;
      continue;
    }
    const bool redirects = c == '&' && ((at > 0 && line[at - 1] == '>') || line.substr(at).starts_with("&>"));
    if ((c != '&' && c != '|' && c != ';') || redirects) continue;
    const size_t length = at + 1 < line.size() && line[at + 1] == c ? 2 : 1;
    pieces.push_back({trim(line.substr(start, at - start)), line.substr(at, length)});
    start = at + length;
    at = start - 1;
  }
  pieces.push_back({trim(line.substr(start)), {}});
  return pieces;
}

std::string without_redirections(std::string_view text) {
  static const RE2 redirection(R"( (?:\d?>&\d|[\d&]?>>? ?\S+))");
  static const RE2 timer(R"(^(?:time|timeout \d+s?) )");
  std::string command = one_line(text);
  if (contains(command, ">")) RE2::GlobalReplace(&command, redirection, "");
  if (command.starts_with("time")) RE2::Replace(&command, timer, "");
  return command;
}

}  // namespace

std::vector<ShellStep> steps_of(std::string_view line, const Path& project) {
  if (line.find_first_of("\n`()\\") != std::string_view::npos || contains(line, "<<") || line.ends_with("…")) return {};
  std::vector<ShellStep> steps;
  Path folder = project;
  std::string_view before;
  for (const auto& [text, then] : pieces_of(line)) {
    if (text.starts_with("cd ")) {
      const std::string target = replace_all(replace_all(trim(text.substr(3)), "\"", ""), "'", "");
      if (target.find_first_of("~$") != std::string::npos || target == "-") break;
      folder = (folder / target / "").lexically_normal().parent_path();
    } else if (!text.empty() && before != "|" && before != "||" && (folder == project || is_within(folder, project))) {
      steps.push_back({without_redirections(text), text,
                       folder == project ? "" : folder.lexically_relative(project).string(), then != "|"});
    }
    if (then == ";" || then == "||" || then == "&") {
      for (auto& step : steps) step.decides = false;
    }
    before = then;
  }
  return steps;
}

}  // namespace cm::text
