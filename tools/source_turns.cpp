#include "index/model_ledger.h"
#include "index/sources.h"
#include "stages/dream/reading/background.h"
#include "stages/dream/reading/exchanges.h"
#include "stages/read/read.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

// Codex cuts a tool's output at about 10 KB, and a large one sends small models into a loop.
constexpr size_t page_bytes = 7000;
constexpr std::int64_t background_tokens = 400;

size_t page_length(std::span<const reading::Exchange> exchanges) {
  size_t length = 0;
  for (size_t bytes = 0; length < exchanges.size(); ++length) {
    bytes += exchanges[length].text().size();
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
  std::string text = reading::render_exchanges(source, page);
  if (!arguments.has("--after") && !page.empty()) {
    dream::EntryWriter writer(store);
    text = reading::render_background(store, writer, source.project, exchanges, background_tokens) + "\n" + text;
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

}  // namespace
}  // namespace cm::cli
