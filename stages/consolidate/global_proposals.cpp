#include "stages/consolidate/global_proposals.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "index/memories.h"
#include "index/projects.h"
#include "index/tfidf.h"
#include "stages/gate/compare.h"
#include "stages/gate/standing.h"

namespace cm {
namespace {

constexpr std::string_view proposed = "global_proposals";  // lists of ids that say the same
constexpr std::string_view declined = "global_proposals_declined";

// Facts about one code base are no preference, however many share them.
bool could_be_preference(Database& db, const Memory& memory) {
  constexpr std::array kinds{Category::preferences, Category::style,    Category::tools,
                             Category::conventions, Category::patterns, Category::commands};
  return memory.status == Status::active && memory.scope == Scope::project &&
         std::ranges::count(kinds, memory.category) > 0 && has_origin(evidence_of(db, memory.id), Origin::person);
}

}  // namespace

void propose_global_preferences(Store& store) {
  Database& db = store.db();
  if (all_projects(db).size() < 2) return;
  const Vocabulary vocabulary(db);
  const ClaimReader reader(vocabulary);
  struct Group {
    std::string value;
    Strings ids;
    std::set<RowId> projects;
  };
  std::vector<Group> groups;
  TfIdf index;
  for (const auto& memory : list_memories(db)) {
    if (!could_be_preference(db, memory)) continue;
    const Strings terms = vocabulary.terms(memory.value);
    Group* group = nullptr;
    for (const auto& near : index.closest(terms, 3)) {
      if (compare_statements(reader, memory.value, groups.at(near.document).value).relation != Verdict::duplicate)
        continue;
      group = &groups.at(near.document);
      break;
    }
    if (group == nullptr) {
      index.add(terms);
      group = &groups.emplace_back(Group{memory.value});
    }
    group->ids.push_back(memory.id);
    group->projects.insert(memory.project);
  }
  std::erase_if(groups, [](const Group& group) { return group.projects.size() < 2; });
  save_state(db, proposed, Json::array_of(groups, [](const Group& group) { return Json(group.ids); }));
}

std::vector<Memory> global_proposals(Database& db, std::optional<RowId> project) {
  const Strings refused = load_state(db, declined).texts();
  std::vector<Memory> proposals;
  for (const auto& group : load_state(db, proposed).items()) {
    std::optional<Memory> shown;
    std::set<RowId> projects;
    bool is_open = true;
    for (const auto& id : group.texts()) {
      auto memory = find_memory(db, id);
      is_open = is_open && !contains(refused, id) && !(memory && memory->scope == Scope::global);
      if (!memory || memory->status != Status::active) continue;
      projects.insert(memory->project);
      if (!shown && (!project || memory->project == *project)) shown = std::move(memory);
    }
    if (!is_open || !shown || projects.size() < 2) continue;
    shown->reason = fmt::format("said in {} projects; accept it to make it global", projects.size());
    proposals.push_back(std::move(*shown));
  }
  return proposals;
}

bool is_proposed_for_global(Database& db, const Memory& memory) {
  const std::vector<Memory> proposals = global_proposals(db, memory.project);
  return std::ranges::find(proposals, memory.id, &Memory::id) != proposals.end();
}

void decline_global_proposal(Database& db, const std::string& memory) {
  save_state(db, declined, Json(load_state(db, declined).texts()).push(memory));
}

}  // namespace cm
