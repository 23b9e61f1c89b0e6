// Moving memories or a whole store in and out.
#include <fstream>
#include <iostream>

#include <sys/stat.h>
#include <array>
#include "base/error.h"
#include "index/scrub.h"
#include "index/search_index.h"
#include "stages/publish/publish.h"
#include "tools/cli/command.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"
#include "tools/transfer/export.h"
#include "tools/transfer/import.h"

namespace cm::cli {
namespace {

transfer::PathMap map_of(const Arguments& arguments, const Places& places) {
  transfer::PathMap map;
  for (const auto& pair : arguments.list("--map")) {
    const size_t sign = pair.find('=');
    if (sign == 0 || sign >= pair.size() - 1) fail("--map takes OLD=NEW, not \"{}\"", pair);
    const Path old = Path(pair.substr(0, sign)).lexically_normal();
    map.emplace_back(old.has_filename() ? old : old.parent_path(), places.resolve(pair.substr(sign + 1)));
  }
  return map;
}

void show(const transfer::ImportReport& report, const Arguments& arguments) {
  const transfer::MemoryCounts& memories = report.memories;
  if (arguments.json()) {
    const auto project = [](const auto& pair) {
      return Json::object({{"from", pair.first.native()}, {"to", pair.second.native()}});
    };
    return print_json(Json::object({{"projects", Json::array_of(report.projects, project)},
                                    {"sources", report.sources},
                                    {"turns", report.turns},
                                    {"excluded", report.excluded},
                                    {"added", memories.added},
                                    {"known", memories.known},
                                    {"retired", memories.retired},
                                    {"blocked", memories.blocked}}));
  }
  for (const auto& [theirs, ours] : report.projects) {
    say("  {} -> {}{}", theirs.string(), ours.string(), is_folder(ours) ? "" : " (no such folder here; see --map)");
  }
  say("{} {} and {}; {} known, {} retired here too, {} already in your instructions.",
      arguments.has("--dry-run") ? "Would import" : "Imported", count_of(report.sources, "source"),
      count_of(memories.added, "memory"), memories.known, memories.retired, memories.blocked);
  if (report.excluded > 0) say("Your privacy settings keep out {}.", count_of(report.excluded, "source"));
}

Exit import_main(const Arguments& arguments) {
  const std::string name = arguments.text("FILE", "-");
  std::ifstream file;
  if (name != "-") file.open(name, std::ios::binary);
  if (name != "-" && !file) fail("cannot read {}: {}", name, errno_text(errno));

  index::Store store(arguments.has("--dry-run") ? index::Access::rehearse : index::Access::write);
  const transfer::PathMap map = map_of(arguments, store.places);
  const index::Run logged(store.db(), "import");
  publish::absorb_all_edits(store, std::nullopt);
  show(name == "-" ? transfer::import_archive(store, std::cin, "standard input", map)
                   : transfer::import_archive(store, file, name, map),
       arguments);
  if (store.access() == index::Access::write) index::update_search_index(store.db());
  return print_publications(publish::publish(store, std::nullopt), arguments.json());
}

const Registration import_command([] {
  return Command{"import",
                 Group::set_up,
                 "Merge what `cm export` wrote into this store, through the gate",
                 "cm import memory.jsonl --map /Users/dev/code=~/work",
                 {{"[FILE]", "The export; standard input if left out"},
                  {"--map", "Where a folder of the other machine is on this one", "OLD=NEW..."},
                  {"--dry-run", "Say what would change and change nothing"}},
                 import_main};
});

bool is_export(const Path& file) {
  std::array<char, 8192> first_line{};
  std::ifstream(file, std::ios::binary).getline(first_line.data(), first_line.size());
  return Json::try_parse(without_bom(first_line.data())).value_or(Json())["type"].text() == "cm-export";
}

// An earlier export stays whole until the new one is. Like the store, the file is its owner's alone.
void export_to_file(index::Store& store, std::optional<index::RowId> project, const Path& file) {
  if (fs::exists(file) && !is_file(file))
    fail("{} is not a plain file; leave FILE out to write to a pipe", file.string());
  if (stamp_of(file).value_or(FileStamp()).size > 0 && !is_export(file))
    fail("{} is not an export, so it is left as it is; name another file", file.string());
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
  // What older patterns let through is redacted in a copy.
  const bool is_current = index::is_redaction_current(index::Store(index::Access::read).db());
  index::Store store(is_current ? index::Access::read : index::Access::rehearse);
  index::redact_store_again(store.db());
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
