#include <iostream>

#include "base/error.h"
#include "stages/recall/pull.h"
#include "stages/recall/search.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

recall::Search from_flags(const Arguments& arguments, index::Store& store) {
  recall::Search search{.query = arguments.text("QUERY"),
                        .project = arguments.selected_project(store),
                        .limit = static_cast<size_t>(arguments.count("--limit", 10)),
                        .folder = store.places.resolve(arguments.text("--project", "."))};
  Json filters = Json::object();
  for (const std::string name : {"agent", "kind", "since", "until", "file"}) {
    if (arguments.has("--" + name)) filters.set(name, arguments.text("--" + name));
  }
  recall::read_filters(search, filters);
  return search;
}

// A bad line gets an answer too, so that answers and questions stay in step.
Exit run_batch(index::Store& store, const recall::Search& defaults) {
  recall::Searcher searcher(store);
  index::ProjectFinder finder(store);
  Exit exit = Exit::done;
  std::string line;
  for (int number = 1; std::getline(std::cin, line); ++number) {
    if (trim(without_bom(line)).empty()) continue;
    try {
      const Json request = Json::parse(line, "not JSON");
      if (!request["query"].is_text() && !request["file"].is_text()) fail(R"(expected {{"query": "…"}})");
      recall::Search search = defaults;
      search.query = request["query"].text();
      if (const std::string folder = request["project"].text(); !folder.empty()) {
        search.folder = store.places.resolve(folder);
        search.project = finder.locate(search.folder).project.id;
      }
      recall::read_filters(search, request);
      print_json(Json::object({{"hits", Json::array_of(searcher.find(search))}}));
    } catch (const Error& error) {
      warn(fmt::format("line {} of standard input: {}", number, error.what()));
      print_json(Json::object({{"hits", Json::array()}, {"error", error.what()}}));
      exit = Exit::error;
    }
    std::fflush(stdout);
  }
  return exit;
}

void show_turn(const Arguments& arguments, index::Store& store) {
  const std::string id = arguments.text("--show");
  const std::string text = recall::pull(store, id, static_cast<size_t>(arguments.count("--around", 2)));
  if (arguments.json()) return print_json(Json::object({{"id", id}, {"text", text}}));
  print_lines(text);
}

Exit search_main(const Arguments& arguments) {
  const bool asks = arguments.has("QUERY") || (arguments.has("--file") && !arguments.has("--batch"));
  if (int{asks} + int{arguments.has("--batch")} + int{arguments.has("--show")} != 1) {
    fail("give a query, --file PATH, --batch or --show ID\nExample: cm search why did we drop redis");
  }
  index::Store store(index::Access::read);
  if (arguments.has("--show")) {
    show_turn(arguments, store);
    return Exit::done;
  }
  const recall::Search search = from_flags(arguments, store);
  if (arguments.has("--batch")) return run_batch(store, search);

  const std::vector<recall::Hit> hits = recall::Searcher(store).find(search);
  if (arguments.json()) {
    for (const auto& hit : hits) print_json(to_json(hit));
  } else if (hits.empty()) {
    say("Nothing found. Search covers what `cm dream` has read{}.",
        search.project ? "; --all looks in every project" : "");
  } else {
    print_lines(describe(hits));
    say("\nMore of one: cm search --show {}", hits.front().id);
  }
  return Exit::done;
}

const Registration search_command([] {
  return Command{"search",
                 Group::everyday,
                 "Find turns, entries and memories in every agent's history",
                 "cm search why did we drop redis last March\ncm search --all --agent codex --since 7d flaky test\n"
                 "cm search --file src/cart.ts\ncm search --show t412",
                 {{"[QUERY...]", "Any text"},
                  {"--limit", "The most results (10)", "N"},
                  {"--agent", "Only this agent's conversations", "NAME"},
                  {"--kind", "Only turn, note, entry or memory", "KIND"},
                  {"--since", "Only from this date on: 2026-03-01, \"last March\", 7d", "DATE"},
                  {"--until", "Only up to and including this date", "DATE"},
                  {"--file", "Only conversations that changed this file or folder; alone, what was asked for", "PATH"},
                  {"--show", "Print more of a result", "ID"},
                  {"--around", "With --show, how many turns on each side (2)", "N"},
                  {"--batch", "Read {query, project} lines and print one {hits} line for each"}},
                 search_main};
});

}  // namespace
}  // namespace cm::cli
