#include <sys/stat.h>

#include <fstream>

#include "base/error.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"
#include "tools/transfer/export.h"

namespace cm::cli {
namespace {

// An earlier export stays whole until the new one is. Like the store, the file is its owner's alone.
void export_to_file(index::Store& store, std::optional<index::RowId> project, const Path& file) {
  if (fs::exists(file) && !is_file(file))
    fail("{} is not a plain file; leave FILE out to write to a pipe", file.string());
  const Path unfinished = file.string() + ".cm-tmp";
  umask(S_IRWXG | S_IRWXO);
  std::ofstream out(unfinished, std::ios::binary);
  if (out) transfer::export_store(store, project, [&](const Json& record) { out << record.dump() << '\n'; });
  out.close();
  if (!out) {
    const std::string cause = errno_text(errno);
    fs::remove(unfinished);
    fail("cannot write {}: {}", file.string(), cause);
  }
  fs::rename(unfinished, file);
}

Exit export_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const auto project = arguments.has("--project") ? arguments.selected_project(store) : std::nullopt;
  if (project == 0) fail("the store knows no project at {}", arguments.text("--project"));
  if (arguments.text("FILE", "-") == "-") {
    transfer::export_store(store, project, print_json);
    return Exit::done;
  }
  const Path file = real_path(arguments.text("FILE"));
  export_to_file(store, project, file);
  arguments.json() ? print_json(Json::object({{"file", file.native()}})) : say("Wrote {}.", short_path(file));
  return Exit::done;
}

const Registration export_command([] {
  return Command{"export",
                 Group::set_up,
                 "Write the whole store, or with --project one project, as JSON Lines",
                 "cm export memory.jsonl\ncm export | ssh laptop cm import",
                 {{"[FILE]", "Where to write; standard output if left out"}},
                 export_main};
});

}  // namespace
}  // namespace cm::cli
