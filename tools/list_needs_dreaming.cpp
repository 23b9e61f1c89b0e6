#include <algorithm>

#include "base/error.h"
#include "stages/dream/cascade.h"
#include "stages/dream/rules.h"
#include "stages/read/read.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm {
namespace {

void show(const PendingSource& pending, bool json) {
  const Source& source = pending.source;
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

void add_those_due_for_model(Store& store, const std::optional<Location>& selection,
                             std::vector<PendingSource>& pending) {
  for (const auto& source :
       sources_due_for_model(store, selection ? std::optional(selection->project.id) : std::nullopt)) {
    if (std::ranges::any_of(pending, [&](const PendingSource& listed) { return listed.source.id == source.id; }))
      continue;
    pending.push_back({source, {.project = *find_project(store.db(), source.project)}, SourceState::undreamt});
  }
}

Exit run(const Arguments& arguments) {
  Store store(Access::read);
  const std::optional<Location> selection = arguments.selection(store);
  Survey survey = survey_sources(store, selection, rules_version);
  add_those_due_for_model(store, selection, survey.pending);
  if (arguments.has("--count-only")) {
    say("{}", survey.pending.size());
    return Exit::done;
  }
  if (survey.pending.empty() && survey.files_found == 0) warn(nothing_found_message(survey));
  if (survey.pending.empty() && !arguments.json()) say("Nothing needs dreaming.");
  survey.pending.resize(std::min(survey.pending.size(), static_cast<size_t>(arguments.count("--limit", INT32_MAX))));
  for (const auto& pending : survey.pending) {
    if (!pending.source.error.empty()) warn(pending.source.error);
    show(pending, arguments.json());
  }
  return Exit::done;
}

const Registration registration([] {
  return Command{"list-needs-dreaming",
                 Group::stages,
                 "List the sources that are new or have grown, oldest first",
                 "cm list-needs-dreaming --all --count-only",
                 {{"--count-only", "Print only how many there are"}, {"--limit", "List at most this many", "N"}},
                 run};
});

}  // namespace
}  // namespace cm
