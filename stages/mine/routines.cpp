#include "stages/mine/routines.h"

#include <algorithm>

#include "base/hash.h"
#include "index/record_json.h"
#include "stages/gate/standing.h"
#include "stages/mine/requests.h"

namespace cm::mine {
namespace {

constexpr std::int64_t most_prompts = 3000;

// A model words a request in full, so it has most of the terms of the rules' shorter wording.
bool is_same_request(const index::Vocabulary& vocabulary, const index::Routine& known, const index::Routine& found) {
  const Strings whole = vocabulary.terms(known.name + ". " + known.text);
  const Strings terms = vocabulary.terms(replace_all(found.name, "-", " "));
  const auto shared = std::ranges::count_if(terms, [&](const std::string& term) { return contains(whole, term); });
  return shared >= 2 && 3 * shared >= 2 * std::ssize(terms);
}

// A routine gains turns and may change its wording, and is still the one that was closed.
bool is_closed_by(const index::ClosedRoutine& closed, const index::Routine& routine) {
  const auto shared = static_cast<size_t>(std::ranges::count_if(
      routine.evidence, [&](const index::Evidence& piece) { return closed.turns.contains(piece.turn); }));
  return closed.id == routine.id ||
         (shared >= 2 && 2 * shared >= std::min(closed.turns.size(), routine.evidence.size()));
}

}  // namespace

std::vector<index::Routine> routines_of(index::Store& store, index::RowId project, Closed closed) {
  index::Database& db = store.db();
  const index::Vocabulary vocabulary(db);
  std::vector<index::Routine> routines = index::model_routines(db, project);
  const auto by_model = std::ssize(routines);
  for (auto& found : recurring_requests(vocabulary, index::prompts_unread_by_model(db, project, most_prompts))) {
    const auto known = std::find_if(routines.begin(), routines.begin() + by_model,
                                    [&](const index::Routine& one) { return is_same_request(vocabulary, one, found); });
    if (known != routines.begin() + by_model) {
      std::ranges::move(found.evidence, std::back_inserter(known->evidence));
      continue;
    }
    const index::Evidence& first = found.evidence.front();
    found.id = hash_hex(fmt::format("routine\n{}\n{}\n{}", first.source, first.line, found.name), 8);
    found.project = project;
    routines.push_back(std::move(found));
  }
  if (closed == Closed::left_out) {
    for (const auto& one : index::closed_routines(db, project))
      std::erase_if(routines, [&](const index::Routine& routine) { return is_closed_by(one, routine); });
  }
  std::ranges::stable_sort(routines, std::greater(),
                           [](const index::Routine& routine) { return gate::conversations_in(routine.evidence); });
  return routines;
}

Json routine_json(const index::Routine& routine) {
  return Json::object({{"id", routine.id},
                       {"name", routine.name},
                       {"text", routine.text},
                       {"conversations", gate::conversations_in(routine.evidence)},
                       {"evidence", Json::array_of(routine.evidence)}});
}

}  // namespace cm::mine
