#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Exit publish_main(const Arguments& arguments) {
  index::Store store(arguments.has("--dry-run") ? index::Access::rehearse : index::Access::write);
  const auto selection = arguments.selection(store);
  if (selection) index::enrol(store.db(), *selection);
  const index::Run run(store.db(), "publish");
  const std::vector<publish::Publication> publications = publish::publish(store, selection);
  for (const auto& publication : publications) {
    const bool is_settled = publication.changes.empty() && publication.error.empty() && publication.skipped.empty();
    if (arguments.json()) {
      print_json(to_json(publication));
    } else if (is_settled) {
      say("{} is up to date, with {}.", short_path(publication.target), count_of(publication.lines, "memory"));
    }
  }
  if (publications.empty() && !arguments.json()) {
    say("{}", selection ? "This project is excluded." : "No project is enrolled; run `cm dream` in one.");
  }
  return print_publications(publications, arguments.json());
}

const Registration publish_command([] {
  return Command{"publish",
                 Group::stages,
                 "Take in your edits to the block, and write it",
                 "cm publish --dry-run",
                 {{"--dry-run", "Show the diff and change nothing"}},
                 publish_main};
});

}  // namespace
}  // namespace cm::cli
