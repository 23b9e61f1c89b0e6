// Writing the block, and merging it for git.
#include "stages/publish/block_merge.h"
#include "tools/cli/command.h"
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

Exit merge_block_main(const Arguments& arguments) {
  const bool clean =
      publish::merge_instruction_files(arguments.text("BASE"), arguments.text("OURS"), arguments.text("THEIRS"));
  return clean ? Exit::done : Exit::refused;
}

const Registration merge_block_command([] {
  return Command{"merge-block",
                 Group::stages,
                 "Git's merge driver for a file that holds the block",
                 "cm merge-block base.md ours.md theirs.md",
                 {{"BASE", "A scratch copy of the common ancestor"},
                  {"OURS", "Our version, which the result replaces"},
                  {"THEIRS", "A scratch copy of their version"}},
                 merge_block_main};
});

}  // namespace
}  // namespace cm::cli
