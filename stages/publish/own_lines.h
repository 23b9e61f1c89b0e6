// The statements of the instruction files that stand outside our block, and since when each has stood there.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "agents/instructions.h"
#include "text/statements.h"

namespace cm::publish {

struct OwnLine {
  Path file;
  text::Statement statement;
  Strings agents;  // that load it
};

std::vector<text::Statement> own_statements(std::string_view content);
// Those that are loaded when a conversation starts, without the agent's own notes.
std::vector<OwnLine> own_lines_in(std::span<const agents::InstructionFile> files);

// Gives the earliest time at which a line is known to have been there: by git, by an earlier look, or by its file.
class LineDates {
 public:
  LineDates(index::Database& db, index::RowId project);

  Time since(const OwnLine& line);

 private:
  Json noted_;
  std::map<Path, std::map<std::int64_t, Time>> committed_;
};

// A change to its line, or to a file that git does not track, would make a statement look new, so dates are noted
// first.
void note_line_dates(index::Store& store, const index::Location& location);
// For a line that is reworded: this wording has that date, whenever it is in the file.
void fix_line_date(index::Database& db, index::RowId project, const OwnLine& line, Time since);

}  // namespace cm::publish
