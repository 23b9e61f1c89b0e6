#include <algorithm>

#include "base/error.h"
#include "stages/dream/reading/cascade.h"
#include "stages/dream/rules/rules.h"
#include "stages/read/read.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

void show(const read::PendingSource& pending, bool json) {
  const index::Source& source = pending.source;
  if (!json) return say("{:<7}{}  {}", name_of(pending.state), source.id, short_path(source.file));
  Json row = Json::object({{"source", source.id},
                           {"project", pending.location.project.root.native()},
                           {"file", source.file.native()},
                           {"state", name_of(pending.state)},
                           {"unread_bytes", pending.unread_bytes}});
  if (!source.parent.empty()) row.set("parent", source.parent);
  if (!source.error.empty()) row.set("error", source.error);
  print_json(row);
}

void add_those_due_for_model(index::Store& store, const std::optional<index::Location>& selection,
                             std::vector<read::PendingSource>& pending) {
  for (const auto& source :
       reading::sources_due_for_model(store, selection ? std::optional(selection->project.id) : std::nullopt)) {
    if (std::ranges::any_of(pending, [&](const read::PendingSource& listed) { return listed.source.id == source.id; }))
      continue;
    pending.push_back(
        {source, {.project = *index::find_project(store.db(), source.project)}, read::SourceState::undreamt});
  }
}

Exit list_needs_dreaming_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const std::optional<index::Location> selection = arguments.selection(store);
  read::Survey survey = read::survey_sources(store, selection, dream::rules_version);
  add_those_due_for_model(store, selection, survey.pending);
  if (arguments.has("--count-only")) {
    say("{}", survey.pending.size());
    return Exit::done;
  }
  if (survey.pending.empty() && survey.files_found == 0) warn(read::nothing_found_message(survey));
  if (survey.pending.empty() && !arguments.json()) say("Nothing needs dreaming.");
  survey.pending.resize(std::min(survey.pending.size(), static_cast<size_t>(arguments.count("--limit", INT32_MAX))));
  for (const auto& pending : survey.pending) {
    if (!pending.source.error.empty()) warn(pending.source.error);
    show(pending, arguments.json());
  }
  return Exit::done;
}

const Registration list_needs_dreaming_command([] {
  return Command{"list-needs-dreaming",
                 Group::stages,
                 "List the sources that are new or have grown, oldest first",
                 "cm list-needs-dreaming --all --count-only",
                 {{"--count-only", "Print only how many there are"}, {"--limit", "List at most this many", "N"}},
                 list_needs_dreaming_main};
});

}  // namespace
}  // namespace cm::cli
