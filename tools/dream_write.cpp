#include "base/error.h"
#include "base/process.h"
#include "index/record_json.h"
#include "index/runs.h"
#include "stages/night/agent_work.h"
#include "tools/cli/command.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

// An answer to a request, or else the entry of one source.
std::pair<Json, std::optional<reading::EntryInput>> read_input() {
  try {
    const std::string text = read_standard_input();
    if (trim(text).empty()) fail("standard input is empty: give the answer or the entry there, as JSON");
    const Json json = Json::parse(text, "standard input");
    if (json["source"].is_null() && json["facts"].is_array()) return {json, std::nullopt};
    return {json, reading::read_entry_input(json)};
  } catch (const Error& error) {
    fail("{}\nNothing was stored. An answer to `cm dream-request` has a list of \"facts\". A correct entry:\n{}",
         error.what(), reading::example_entry());
  }
}

void show_written(const reading::Written& written, const std::string& source, bool json) {
  if (json) {
    const auto refusal_json = [](const reading::Refusal& refusal) {
      return Json::object({{"index", refusal.index}, {"value", refusal.value}, {"reason", refusal.reason}});
    };
    return print_json(Json::object({{"source", index::text_or_null(source)},
                                    {"memories", Json::array_of(written.admitted)},
                                    {"refused", Json::array_of(written.refused, refusal_json)}}));
  }
  say("Stored {}.", source.empty() ? "the answer" : "the entry of " + source);
  for (const auto& admitted : written.admitted) print_line(reading::describe(admitted));
}

Exit dream_write_main(const Arguments& arguments) {
  auto [json, entry] = read_input();
  index::Store store(index::Access::write);
  const index::Run run(store.db(), "dream-write", index::Run::Entries::logged);
  const reading::Written written = entry ? night::take_agents_entry(store, *entry)
                                         : night::take_agents_answer(store, arguments.location(store), json);
  show_written(written, entry ? entry->entry.source : "", arguments.json());
  for (const auto& refusal : written.refused)
    warn(fmt::format("refused {}[{}]: {}", entry ? "memories" : "facts", refusal.index, refusal.reason));
  if (entry && !written.admitted.empty() && !arguments.json()) say("`cm publish` writes what is kept to the block.");
  // An answer ends a dream, as over MCP. A file that cannot be written is named, and the answer stands.
  if (!entry) publish_change(store, arguments.location(store), arguments.json());
  return written.refused.empty() ? Exit::done : Exit::refused;
}

Exit dream_request_main(const Arguments& arguments) {
  index::Store store(index::Access::write);
  const index::Run run(store.db(), "dream-request");
  const index::Location location = arguments.location(store);
  const auto limit = arguments.has("--limit") ? std::optional(arguments.count("--limit", 0)) : std::nullopt;
  const night::RequestPage page = night::request_page(store, location, arguments.count("--page", 1), limit);
  if (arguments.json()) {
    print_json(Json::object({{"text", page.text}, {"next", index::number_or_null(page.next)}}));
  } else if (page.next != 0) {
    say("{}\nNext page: cm-dream-request --project {} --page {}", page.text, shell_quote(location.checkout.native()),
        page.next);
  } else {
    say("{}",
        page.text.empty() ? "Nothing is unread." : page.text + "\nThat is all. Give your answer to cm-dream-write.");
  }
  return Exit::done;
}

const Registration dream_request_command([] {
  return Command{
      "dream-request",
      Group::stages,
      "Print the request that a model reads, a page at a time, for an agent to answer",
      "cm dream-request",
      {{"--page", "1, the default, starts a new request", "N"}, {"--limit", "At most this many conversations", "N"}},
      dream_request_main};
});

const Registration dream_write_command([] {
  return Command{"dream-write",
                 Group::stages,
                 "Store an answer to dream-request, or one source's entry, from standard input; each memory needs a "
                 "true quote and passes the gate",
                 fmt::format("cm dream-write <<'END'\n{}\nEND", reading::example_entry()),
                 {},
                 dream_write_main};
});

}  // namespace
}  // namespace cm::cli
