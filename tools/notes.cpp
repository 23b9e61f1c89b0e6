#include <set>

#include "base/error.h"
#include "index/entries.h"
#include "index/note_catalogue.h"
#include "stages/read/notes.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

void report_folder(const Path& folder, const std::vector<index::NoteFile>& notes, bool json) {
  std::int64_t count = 0;
  std::set<std::string> works;
  std::set<std::string> locales;
  for (const auto& note : notes) {
    if (!is_within(note.file, folder)) continue;
    ++count;
    works.insert(note.slug);
    locales.insert(note.locale);
  }
  const Strings names(locales.begin(), locales.end());
  if (json) {
    print_json(
        Json::object({{"folder", folder.native()}, {"notes", count}, {"works", works.size()}, {"locales", names}}));
  } else if (count == 0) {
    say("{}: no Markdown files yet", short_path(folder));
  } else {
    say("{}: {}, {} ({})", short_path(folder), count_of(count, "note"), count_of(std::ssize(works), "work"),
        join(names, ", "));
  }
}

void add(const Arguments& arguments, const Strings& typed) {
  index::Store store(index::Access::write);
  std::vector<Path> folders;
  for (const auto& name : typed) {
    folders.push_back(store.places.resolve(name));
    if (!is_folder(folders.back())) fail("{} is not a folder", name);
  }
  const index::RowId project = arguments.location(store).project.id;
  for (const auto& folder : folders) index::save_note_folder(store.db(), {folder, project});
  const auto notes = index::find_notes(store);
  for (const auto& folder : folders) report_folder(folder, notes, arguments.json());
  if (!arguments.json()) say("Topics are checked against them from now on. `cm dream` adds them to the index.");
}

void remove(const Arguments& arguments, const Strings& typed) {
  index::Store store(index::Access::write);
  for (const auto& name : typed) {
    const Path folder = store.places.resolve(name);
    if (!index::remove_note_folder(store.db(), folder)) fail("{} is not enrolled; `cm notes list` shows what is", name);
    const std::int64_t removed = read::drop_removed_notes(store);
    if (arguments.json()) {
      print_json(Json::object({{"folder", folder.native()}, {"removed", removed}}));
    } else {
      say("{}: {} left the index. The files are untouched.", short_path(folder), count_of(removed, "note"));
    }
  }
}

void list(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const auto notes = index::find_notes(store);
  for (const auto& note : notes) {
    const auto entry = index::find_entry(store.db(), note.id());
    if (!arguments.json()) {
      say("{:>2}  {}  {}", entry ? std::to_string(entry->importance.score) : "-", note.id(), note.title);
      continue;
    }
    print_json(Json::object({{"source", note.id()},
                             {"slug", note.slug},
                             {"locale", note.locale},
                             {"title", note.title},
                             {"file", note.file.native()},
                             {"folder", note.folder.path.native()},
                             {"importance", entry ? Json(entry->importance.score) : Json()}}));
  }
  if (arguments.json()) return;
  const auto folders = index::list_note_folders(store.db());
  for (const auto& folder : folders) report_folder(folder.path, notes, false);
  if (folders.empty()) say("No folder is enrolled. `cm notes add DIR` enrols one.");
}

Exit notes_main(const Arguments& arguments) {
  const std::string action = arguments.has("ACTION") ? arguments.one_of("ACTION", {"add", "list", "remove"}) : "list";
  const Strings folders = arguments.list("DIR");
  if (folders.empty() != (action == "list"))
    fail("`cm notes {}` {} folder", action, folders.empty() ? "needs a" : "takes no");
  if (action == "add") add(arguments, folders);
  if (action == "remove") remove(arguments, folders);
  if (action == "list") list(arguments);
  return Exit::done;
}

const Registration notes_command([] {
  return Command{"notes",
                 Group::set_up,
                 "Enrol a folder of Markdown as a source, list its notes, or take it out again",
                 "cm notes add ~/blog/articles",
                 {{"[ACTION]", "add, list or remove"}, {"[DIR...]", "The folder"}},
                 notes_main};
});

}  // namespace
}  // namespace cm::cli
