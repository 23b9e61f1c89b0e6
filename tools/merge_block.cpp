#include "stages/publish/block_merge.h"
#include "tools/cli/command.h"

namespace cm::cli {
namespace {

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
