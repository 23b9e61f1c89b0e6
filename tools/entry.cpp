#include "base/error.h"
#include "index/entries.h"
#include "index/record_json.h"
#include "index/sources.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

index::Entry entry_of(index::Database& db, std::string_view name) {
  const index::Source source = index::resolve_source(db, name);
  const auto entry = index::find_entry(db, source.id);
  if (!entry && !source.parent.empty()) fail("{} has no entry of its own: it is part of {}", source.id, source.parent);
  if (!entry) fail("{} has no entry; `cm dream` makes one", source.id);
  return *entry;
}

Exit entry_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  if (arguments.has("SOURCE")) {
    const Json entry = to_json(entry_of(store.db(), arguments.text("SOURCE")));
    if (arguments.json()) {
      print_json(entry);
    } else {
      print_line(entry.dump(2));
    }
    return Exit::done;
  }
  const std::vector<index::Entry> entries = index::list_entries(store.db(), arguments.selected_project(store));
  if (entries.empty() && !arguments.json()) say("There are no entries yet; `cm dream` makes them.");
  for (const auto& entry : entries) {
    if (arguments.json()) {
      print_json(to_json(entry));
    } else {
      say("{:>2}  {}  {}\n    {}", entry.importance.score, entry.source, entry.slug, entry.thesis);
    }
  }
  return Exit::done;
}

const Registration entry_command([] {
  return Command{"entry",
                 Group::look_up,
                 "Print the digest of one source, or list them all with their importance",
                 "cm entry claude:7f3a",
                 {{"[SOURCE]", "Its id, a unique start of it, or its entry's slug"}},
                 entry_main};
});

}  // namespace
}  // namespace cm::cli
