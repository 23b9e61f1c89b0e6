#include "stages/consolidate/global_proposals.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "index/memories.h"
#include "index/projects.h"
#include "index/tfidf.h"
#include "stages/gate/compare.h"

namespace cm::consolidate {
namespace {

constexpr std::string_view proposed = "global_proposals";  // lists of ids that say the same
constexpr std::string_view declined = "global_proposals_declined";

// Facts about one code base are no preference, however many share them.
bool could_be_preference(index::Database& db, const index::Memory& memory) {
  constexpr std::array kinds{index::Category::preferences, index::Category::style,    index::Category::tools,
                             index::Category::conventions, index::Category::patterns, index::Category::commands};
  return memory.is_active() && memory.scope == index::Scope::project &&
         std::ranges::count(kinds, memory.category) > 0 &&
         std::ranges::any_of(index::evidence_of(db, memory.id),
                             [](const auto& piece) { return piece.origin == index::Origin::person; });
}

}  // namespace

void propose_global_preferences(index::Store& store) {
  index::Database& db = store.db();
  if (index::all_projects(db).size() < 2) return;
  const index::Vocabulary vocabulary(db);
  const gate::ClaimReader reader(vocabulary);
  struct Group {
    std::string value;
    Strings ids;
    std::set<index::RowId> projects;
  };
  std::vector<Group> groups;
  index::TfIdf index;
  for (const auto& memory : index::list_memories(db)) {
    if (!could_be_preference(db, memory)) continue;
    const Strings terms = vocabulary.terms(memory.value);
    Group* group = nullptr;
    for (const auto& near : index.closest(terms, 3)) {
      if (gate::compare_statements(reader, memory.value, groups.at(near.document).value).tie != gate::Tie::repeats)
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
  index::save_state(db, proposed, Json::array_of(groups, [](const Group& group) { return Json(group.ids); }));
}

std::vector<index::Memory> global_proposals(index::Database& db, std::optional<index::RowId> project) {
  const Strings refused = index::load_state(db, declined).texts();
  std::vector<index::Memory> proposals;
  for (const auto& group : index::load_state(db, proposed).items()) {
    std::optional<index::Memory> shown;
    std::set<index::RowId> projects;
    bool is_open = true;
    for (const auto& id : group.texts()) {
      auto memory = index::find_memory(db, id);
      is_open = is_open && !contains(refused, id) && !(memory && memory->scope == index::Scope::global);
      if (!memory || !memory->is_active()) continue;
      projects.insert(memory->project);
      if (!shown && (!project || memory->project == *project)) shown = std::move(memory);
    }
    if (!is_open || !shown || projects.size() < 2) continue;
    shown->standing.explanation = fmt::format("said in {} projects; accept it to make it global", projects.size());
    proposals.push_back(std::move(*shown));
  }
  return proposals;
}

void decline_global_proposal(index::Database& db, const std::string& memory) {
  index::save_state(db, declined, Json(index::load_state(db, declined).texts()).push(memory));
}

}  // namespace cm::consolidate
