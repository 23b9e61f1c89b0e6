#include "stages/transfer/export.h"

#include <sys/stat.h>

#include <fstream>

#include "base/error.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm {
namespace {

// An earlier export stays whole until the new one is. Like the store, the file is its owner's alone.
void export_to_file(Store& store, std::optional<RowId> project, const Path& file) {
  if (fs::exists(file) && !is_file(file))
    fail("{} is not a plain file; leave FILE out to write to a pipe", file.string());
  const Path unfinished = file.string() + ".cm-tmp";
  umask(S_IRWXG | S_IRWXO);
  std::ofstream out(unfinished, std::ios::binary);
  if (out) export_store(store, project, [&](const Json& record) { out << record.dump() << '\n'; });
  out.close();
  if (!out) {
    const std::string cause = errno_text(errno);
    fs::remove(unfinished);
    fail("cannot write {}: {}", file.string(), cause);
  }
  fs::rename(unfinished, file);
}

Exit run(const Arguments& arguments) {
  Store store(Access::read);
  const auto project = arguments.has("--project") ? arguments.selected_project(store) : std::nullopt;
  if (project == 0) fail("the store knows no project at {}", arguments.text("--project"));
  if (arguments.text("FILE", "-") == "-") {
    export_store(store, project, print_json);
    return Exit::done;
  }
  const Path file = real_path(arguments.text("FILE"));
  export_to_file(store, project, file);
  arguments.json() ? print_json(Json::object({{"file", file.native()}})) : say("Wrote {}.", short_path(file));
  return Exit::done;
}

const Registration registration([] {
  return Command{"export",
                 Group::set_up,
                 "Write the whole store, or with --project one project, as JSON Lines",
                 "cm export memory.jsonl\ncm export | ssh laptop cm import",
                 {{"[FILE]", "Where to write; standard output if left out"}},
                 run};
});

}  // namespace
}  // namespace cm
