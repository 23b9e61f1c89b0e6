// What has been read, and what waits to be dreamt.
#include "index/sources.h"
#include <algorithm>
#include "base/error.h"
#include "base/lists.h"
#include "index/entries.h"
#include "index/model_ledger.h"
#include "index/record_json.h"
#include "stages/dream/reading/background.h"
#include "stages/dream/reading/model_run.h"
#include "stages/dream/reading/request.h"
#include "stages/dream/rules/rules.h"
#include "stages/read/notes.h"
#include "stages/read/read.h"
#include "stages/read/source_text.h"
#include "stages/recall/conversation.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Json turn_json(const index::Source& source, const index::Turn& turn) {
  Json row = Json::object({{"source", source.id},
                           {"file", source.file.native()},
                           {"line", turn.line},
                           {"time", index::time_json(turn.time)},
                           {"kind", name_of(turn.kind)},
                           {"origin", name_of(turn.origin)},
                           {"text", turn.text}});
  if (turn.outcome != index::Outcome::none) row.set("outcome", name_of(turn.outcome));
  if (!turn.detail.empty()) row.set("detail", turn.detail);
  return row;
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
  auto turns = arguments.has("--section") ? read::turns_of_section(store.db(), source, arguments.text("--section"))
                                          : turns_of(store.db(), source.id);
  if (arguments.has("--typed")) std::erase_if(turns, [](const index::Turn& turn) { return !turn.is_typed(); });
  if (arguments.has("--markdown") && !arguments.json()) {
    print_lines(recall::as_markdown(store.db(), source, turns));
    return Exit::done;
  }
  if (!arguments.json()) print_lines(read::render_heading(store.db(), source));
  for (const index::Turn& turn : turns) {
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
                  {"--typed", "Only what was typed"},
                  {"--markdown", "As a document to hand to any agent, with no line numbers"}},
                 source_pull_main};
});

// An agent may cut a tool's output at about 10 KB, and a large one sends small models into a loop.
constexpr size_t page_bytes = 7000;
constexpr std::int64_t background_tokens = 200;

size_t page_length(std::span<const reading::Exchange> exchanges) {
  size_t length = 0;
  for (size_t bytes = 0; length < exchanges.size(); ++length) {
    bytes += exchanges[length].context.size() + exchanges[length].words.size();
    if (bytes > page_bytes && length > 0) break;
  }
  return length;
}

Exit source_turns_main(const Arguments& arguments) {
  index::Store store(index::Access::append);
  const index::Source source = read::fresh_source(store, arguments.text("SOURCE"));
  const std::vector<index::Turn> turns = index::turns_of(store.db(), source.id);
  const index::RowId read_to = index::model_progress(store.db(), source.id).read_to;
  const bool has_grown = !turns.empty() && turns.back().id > read_to;
  const std::vector<reading::Exchange> exchanges =
      reading::exchanges_of(turns, arguments.count("--after", has_grown ? read_to : 0));
  const auto page = std::span(exchanges).first(page_length(exchanges));
  const bool has_more = page.size() < exchanges.size();
  const reading::Batch batch{{source, {page.begin(), page.end()}}};
  reading::Ticket numbers;
  std::string text = reading::render_conversations(batch, numbers);
  if (!arguments.has("--after") && !page.empty()) {
    text = reading::render_background(store, source.project, batch, background_tokens) + "\n" + text;
  }
  if (arguments.json()) {
    print_json(
        Json::object({{"source", source.id}, {"text", text}, {"next", has_more ? Json(page.back().turn) : Json()}}));
  } else if (has_more) {
    say("{}\nNext page: cm-source-turns {} --after {}", text, source.id, page.back().turn);
  } else {
    say("{}\n{}", text,
        page.empty() ? R"(Nothing here can be a memory: store its entry with "memories": [].)" : "End of source.");
  }
  return Exit::done;
}

const Registration source_turns_command([] {
  return Command{"source-turns",
                 Group::stages,
                 "Print a source as a model reads it: what was typed and not yet judged, a page at a time",
                 "cm source-turns claude:7f3a",
                 {{"SOURCE", "Its id, a unique start of it, or its entry's slug"},
                  {"--after", "Start after this turn; 0 starts at the beginning", "TURN"}},
                 source_turns_main};
});

index::Entry entry_of(index::Database& db, std::string_view name) {
  const index::Source source = index::resolve_source(db, name);
  const auto entry = index::find_entry(db, source.id);
  if (!entry && !source.parent.empty()) fail("{} has no entry of its own: it is part of {}", source.id, source.parent);
  if (!entry) fail("{} has no entry; `cm dream` makes one", source.id);
  return *entry;
}

Exit entry_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  if (arguments.has("SOURCE")) {
    const Json entry = to_json(entry_of(store.db(), arguments.text("SOURCE")));
    if (arguments.json()) {
      print_json(entry);
    } else {
      print_line(entry.dump(2));
    }
    return Exit::done;
  }
  const std::vector<index::Entry> entries = index::list_entries(store.db(), arguments.selected_project(store));
  if (entries.empty() && !arguments.json()) say("There are no entries yet; `cm dream` makes them.");
  for (const auto& entry : entries) {
    if (arguments.json()) {
      print_json(to_json(entry));
    } else {
      say("{:>2}  {}  {}\n    {}", entry.importance.score, entry.source, entry.slug, entry.thesis);
    }
  }
  return Exit::done;
}

const Registration entry_command([] {
  return Command{"entry",
                 Group::look_up,
                 "Print the digest of one source, or list them all with their importance",
                 "cm entry claude:7f3a",
                 {{"[SOURCE]", "Its id, a unique start of it, or its entry's slug"}},
                 entry_main};
});

void show(const read::PendingSource& pending, bool json) {
  const index::Source& source = pending.source;
  if (!json) return say("{:<7}{}  {}", name_of(pending.state), source.id, short_path(source.file));
  Json row = Json::object({{"source", source.id},
                           {"project", pending.location.project.root.native()},
                           {"file", source.file.native()},
                           {"state", name_of(pending.state)},
                           {"unread_bytes", pending.unread_bytes}});
  if (!source.parent.empty()) row.set("parent", source.parent);
  if (!source.error.empty()) row.set("error", source.error);
  print_json(row);
}

void add_those_due_for_model(index::Store& store, const std::optional<index::Location>& selection,
                             std::vector<read::PendingSource>& pending) {
  for (const auto& source : reading::sources_due_for_model(store, index::project_of(selection))) {
    if (std::ranges::any_of(pending, [&](const read::PendingSource& listed) { return listed.source.id == source.id; }))
      continue;
    pending.push_back(
        {source, {.project = *index::find_project(store.db(), source.project)}, read::SourceState::undreamt});
  }
}

Exit list_needs_dreaming_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const std::optional<index::Location> selection = arguments.selection(store);
  read::Survey survey = read::survey_sources(store, selection, dream::rules_version);
  add_those_due_for_model(store, selection, survey.pending);
  if (arguments.has("--count-only")) {
    say("{}", survey.pending.size());
    return Exit::done;
  }
  if (survey.pending.empty() && survey.files_found == 0) warn(read::nothing_found_message(survey));
  if (survey.pending.empty() && !arguments.json()) say("Nothing needs dreaming.");
  keep_first(survey.pending, static_cast<size_t>(arguments.count("--limit", INT32_MAX)));
  for (const auto& pending : survey.pending) {
    if (!pending.source.error.empty()) warn(pending.source.error);
    show(pending, arguments.json());
  }
  return Exit::done;
}

const Registration list_needs_dreaming_command([] {
  return Command{"list-needs-dreaming",
                 Group::stages,
                 "List the sources that are new or have grown, oldest first",
                 "cm list-needs-dreaming --all --count-only",
                 {{"--count-only", "Print only how many there are"}, {"--limit", "List at most this many", "N"}},
                 list_needs_dreaming_main};
});

}  // namespace
}  // namespace cm::cli
