#include "stages/read/csv.h"

#include <algorithm>

#include "base/error.h"

namespace cm::read {
namespace {

// Takes a quoted part off the front of `text`, if it is ever closed.
bool take_quoted(std::string_view& text, std::string& cell) {
  for (size_t at = 1; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\"\"")) {
      ++at;
    } else if (text[at] == '"') {
      text.remove_prefix(at + 1);
      return true;
    }
    cell += text[at];
  }
  return false;
}

}  // namespace

std::vector<TableRow> parse_csv(std::string_view text, char separator, std::string_view name) {
  const std::string plain = replace_all(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"), "\u00A0", " ") + "\n";
  std::vector<TableRow> rows;
  size_t line = 1;
  TableRow row{.line = line};
  std::string cell;
  for (std::string_view rest = plain; !rest.empty();) {
    const char character = rest.front();
    if (character == '"' && trim(cell).empty()) {
      if (!take_quoted(rest, cell)) fail("{}, line {}: a quote is never closed", name, line);
      line += static_cast<size_t>(std::ranges::count(cell, '\n'));
      continue;
    }
    rest.remove_prefix(1);
    if (character != separator && character != '\n') {
      cell += character;
      continue;
    }
    row.cells.emplace_back(trim(cell));
    cell.clear();
    if (character == separator) continue;
    if (!std::ranges::all_of(row.cells, &std::string::empty)) rows.push_back(row);
    row = {.line = ++line};
  }
  return rows;
}

}  // namespace cm::read
