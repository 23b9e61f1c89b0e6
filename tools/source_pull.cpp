#include "index/sources.h"
#include "stages/read/notes.h"
#include "stages/read/read.h"
#include "stages/read/source_text.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Json turn_json(const index::Source& source, const index::Turn& turn) {
  Json row = Json::object({{"source", source.id},
                           {"file", source.file.native()},
                           {"line", turn.line},
                           {"time", turn.time == 0 ? Json() : format_time(turn.time)},
                           {"kind", name_of(turn.kind)},
                           {"origin", name_of(turn.origin)},
                           {"text", turn.text}});
  if (turn.outcome != index::Outcome::none) row.set("outcome", name_of(turn.outcome));
  if (!turn.detail.empty()) row.set("detail", turn.detail);
  return row;
}

void print_lines(const std::string& text) {
  for (const auto line : split_lines(text)) print_line(line);
}

void print_note(const read::PulledNote& note, bool json) {
  if (!json) return print_lines(note.text);
  const auto section_json = [](const index::Section& section) {
    return Json::object({{"id", section.id}, {"title", section.title}, {"line", section.first_line}});
  };
  print_json(Json::object({{"source", note.source.id},
                           {"file", note.source.file.native()},
                           {"text", note.text},
                           {"sections", Json::array_of(note.sections, section_json)}}));
}

Exit source_pull_main(const Arguments& arguments) {
  index::Store store(index::Access::append);
  if (const auto note = read::pull_note(store, arguments.text("SOURCE"), arguments.text("--section"))) {
    print_note(*note, arguments.json());
    return Exit::done;
  }
  const index::Source source = read::fresh_source(store, arguments.text("SOURCE"));
  const auto turns = arguments.has("--section")
                         ? read::turns_of_section(store.db(), source, arguments.text("--section"))
                         : turns_of(store.db(), source.id);
  if (!arguments.json()) print_lines(read::render_heading(store.db(), source));
  for (const index::Turn& turn : turns) {
    if (arguments.has("--typed") && !turn.is_typed()) continue;
    if (arguments.json()) {
      print_json(turn_json(source, turn));
    } else {
      print_lines(read::render_turn(source, turn));
    }
  }
  return Exit::done;
}

const Registration source_pull_command([] {
  return Command{"source-pull",
                 Group::stages,
                 "Print the clean, redacted text of a source, with its line numbers",
                 "cm source-pull claude:7f3a --section 2",
                 {{"SOURCE", "Its id, a unique start of it, or its entry's slug"},
                  {"--section", "Only this section of its entry", "ID"},
                  {"--typed", "Only what was typed"}},
                 source_pull_main};
});

}  // namespace
}  // namespace cm::cli
