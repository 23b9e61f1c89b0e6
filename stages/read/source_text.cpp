#include "stages/read/source_text.h"

#include "base/error.h"
#include "base/unicode.h"
#include "index/entries.h"
#include "index/sources.h"

namespace cm::read {

std::vector<index::Turn> turns_of_section(index::Database& db, const index::Source& source, std::string_view id) {
  const auto entry = index::find_entry(db, source.id);
  if (!entry) fail("{} has no sections until it is dreamt", source.id);
  Strings known;
  for (const index::Section& section : entry->sections) {
    known.push_back(fmt::format("{} ({})", section.id, section.title));
    if (section.id != id) continue;
    if (section.first_line == 0) warn(fmt::format("section {} names no lines, so this is the whole source", id));
    std::vector<index::Turn> turns = index::turns_of(db, source.id);
    std::erase_if(turns, [&](const index::Turn& turn) {
      return turn.line < section.first_line || (section.last_line != 0 && turn.line > section.last_line);
    });
    return turns;
  }
  fail("{} has no section \"{}\"; it has: {}", source.id, id, known.empty() ? "none" : join(known, ", "));
}

std::string render_heading(index::Database& db, const index::Source& source) {
  Strings lines{source.title.empty() ? source.id : source.id + ": " + source.title,
                fmt::format("{} in {}", format_date(source.started), source.cwd.string()),
                source.file.string() + (stamp_of(source.file) ? "" : " (deleted)")};
  if (!source.branch.empty()) lines[1] += " on " + source.branch;
  if (source.skipped_lines > 0) lines.push_back(count_of(source.skipped_lines, "line") + " skipped");
  if (!source.parent.empty()) lines.push_back("subagent of " + source.parent);
  for (const index::Source& child : index::children_of(db, source.id)) lines.push_back("subagent: " + child.id);
  std::string heading;
  for (const auto& line : lines) heading += fmt::format("# {}\n", one_line(line));
  return heading;
}

std::string render_turn(const index::Source& source, const index::Turn& turn) {
  std::string result = fmt::format("L{} ", turn.line);
  if (turn.is_typed()) result.append(name_of(turn.origin)).append(" ");
  result += name_of(turn.kind);
  if (turn.outcome != index::Outcome::none) result.append(" ").append(name_of(turn.outcome));

  std::string_view text = turn.text;
  if (turn.is_of_a_file() && text.starts_with(source.cwd.native() + "/"))
    text.remove_prefix(source.cwd.native().size() + 1);
  std::string_view lead = ": ";
  for (const auto line : split_lines(text)) {
    if (trim(line).empty()) continue;
    result.append(lead).append(line);
    lead = "\n    ";
  }
  if (!turn.detail.empty() && turn.kind != index::TurnKind::write) {
    const char* what = turn.kind == index::TurnKind::answer    ? "question"
                       : turn.kind == index::TurnKind::command ? "error"
                                                               : "context";
    result += fmt::format("\n    ({}: {})", what, shorten(one_line(turn.detail), 300));
  }
  return result + "\n";
}

}  // namespace cm::read
