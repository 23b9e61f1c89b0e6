#include "stages/review/by_hand.h"

#include <algorithm>

#include "agents/agent.h"
#include "base/error.h"
#include "base/process.h"
#include "base/unicode.h"
#include "index/checks.h"
#include "index/memories.h"
#include "index/privacy.h"
#include "stages/gate/label.h"
#include "text/publishable.h"
#include "text/terms.h"

namespace cm::review {
namespace {

// 0 if the words do not name the memory.
int closeness(const index::Memory& memory, const std::string& words, const Strings& terms) {
  const std::string value = fold(memory.value);
  const std::string line = fold(memory.key) + ": " + value;
  if (value == words || value == words + "." || line == words) return 3;
  const Strings own = text::terms_of(line, text::Noise::keep);
  if (!std::ranges::all_of(terms, [&](const std::string& term) { return contains(own, term); })) return 0;
  return contains(line, words) ? 2 : terms.empty() ? 0 : 1;
}

int liveliness(index::Status status) {
  if (status == index::Status::blocked) return 0;
  return status == index::Status::active ? 3 : status == index::Status::pending ? 2 : 1;
}

void require_room_in_global_file(index::Store& store, const index::Memory& memory) {
  const index::Vocabulary vocabulary(store.db());
  gate::Gate gate(store, vocabulary, index::ProjectFinder(store).locate(agents::lead_agent().home(store.places)));
  for (const auto& match : gate.check(memory.value, {.memory = memory.id}).matches) {
    if (match.relation == index::Verdict::fresh) continue;
    if (match.kind == gate::MatchKind::instruction)
      fail("{} was not promoted: {}", memory.id, gate::objection_of(match));
    if (match.kind == gate::MatchKind::memory && match.relation == index::Verdict::conflict) {
      fail("{} contradicts \"{}\"; to replace that, first run `cm forget {}`", memory.id, match.text, match.id);
    }
  }
}

}  // namespace

bool is_run_by_agent() {
  return environment(child_guard_variable) || agents::calling_agent() != nullptr;
}

void require_person(const index::Store& store) {
  if (is_run_by_agent() && !store.settings.flag("memory.trust_agents"))
    throw NeedsPerson("only a person can decide this, and an agent started cm; run it in your own terminal");
}

void require_person_if_guarded(index::Store& store, std::string_view memory) {
  if (std::ranges::count(index::list_checks(store.db(), std::nullopt), memory, &index::Check::memory) > 0)
    require_person(store);
}

void require_person_if_guards_hold(index::Store& store, std::optional<index::RowId> project) {
  if (!index::list_checks(store.db(), project).empty()) require_person(store);
}

std::vector<index::Memory> memories_named(index::Database& db, std::optional<index::RowId> project,
                                          std::string_view name) {
  constexpr size_t shortest_id = 4;
  if (name.size() >= shortest_id) {
    if (auto by_id = index::memories_by_prefix(db, name); !by_id.empty()) return by_id;
  }
  const std::string words = fold(one_line(replace_all(name.starts_with("- ") ? name.substr(2) : name, "**", "")));
  if (words.empty()) return {};
  const Strings terms = text::terms_of(words, text::Noise::keep);
  std::vector<index::Memory> best;
  std::tuple<bool, int, int> best_rank;
  for (auto& memory : index::list_memories(db)) {
    if (project && memory.project != *project && memory.scope != index::Scope::global) continue;
    const int match = closeness(memory, words, terms);
    const std::tuple rank(match == 3, liveliness(memory.status()), match);
    if (match == 0 || rank < best_rank) continue;
    if (rank > best_rank) best.clear();
    best_rank = rank;
    // The words of a repeat name what it repeats.
    const bool is_repeat = memory.standing.reason == index::Reason::repeats;
    if (is_repeat) memory = index::find_memory(db, memory.standing.other).value_or(memory);
    if (std::ranges::count(best, memory.id, &index::Memory::id) == 0) best.push_back(std::move(memory));
  }
  std::ranges::stable_sort(best, std::greater(), [](const auto& memory) { return memory.standing.importance; });
  return best;
}

index::Memory resolve_memory(index::Database& db, std::optional<index::RowId> project, std::string_view name) {
  const std::vector<index::Memory> found = memories_named(db, project, name);
  if (found.empty()) fail("no memory matches \"{}\"; `cm list --status all` shows them with their ids", name);
  if (found.size() == 1) return found.front();
  std::string choices;
  for (const auto& memory : found) choices += fmt::format("\n  {}  {}", memory.id, memory.value);
  fail("\"{}\" matches {}; name one by its id:{}", name, count_of(std::ssize(found), "memory"), choices);
}

void require_one_line(std::string_view wording) {
  if (one_line(wording).size() > text::longest_value)
    fail("a memory is one line of at most {} bytes; shorten the text", text::longest_value);
}

index::Candidate candidate_for(index::Store& store, const index::Vocabulary& vocabulary,
                               const index::Location& location, const Remembrance& request) {
  if (index::is_excluded(store, location))
    fail("{} is excluded; `cm config include` lets it in again", location.checkout.string());
  require_one_line(request.text);
  if (request.scope == index::Scope::workspace && request.paths.empty())
    fail("the workspace scope needs --paths, such as 'web/**'");
  const bool is_person = request.origin == index::Origin::person;
  return {.category = request.category.value_or(
              gate::label_statement(vocabulary, text::publishable_value(request.text)).category),
          .key = request.key,
          .value = request.text,
          .scope = request.scope,
          .evidence = {.source = index::from_command_line,
                       .origin = request.origin,
                       .quote = request.text,
                       .time = now(),
                       .grade = !request.doubt.empty() ? index::Grade::guess
                                : is_person            ? index::Grade::given
                                                       : index::Grade::noted,
                       .confidence = is_person ? 1 : 0.8,
                       .doubt = request.doubt},
          .paths = request.paths};
}

gate::Admitted remember(index::Store& store, const index::Location& location, const Remembrance& request) {
  const index::Vocabulary vocabulary(store.db());
  return gate::admit(store, vocabulary, location, {candidate_for(store, vocabulary, location, request)}).front();
}

void decide_on(index::Store& store, index::Memory& memory, index::Deed deed) {
  gate::decide(store, memory.project, {{memory.id, deed}});
  memory = index::find_memory(store.db(), memory.id).value_or(memory);
}

void forget(index::Store& store, index::Memory& memory) {
  require_person_if_guarded(store, memory.id);
  if (memory.status() != index::Status::forgotten) decide_on(store, memory, index::Deed::forget);
}

void promote(index::Store& store, index::Memory& memory, index::Scope scope, std::optional<index::RowId> here) {
  if (!memory.is_active()) {
    fail("{} is {} ({}); only an active memory can be promoted, so first run `cm review accept {}`", memory.id,
         name_of(memory.status()), index::explanation_in_words(store.db(), memory.standing), memory.id);
  }
  if (scope == index::Scope::workspace || scope == index::Scope::session)
    fail("a memory is promoted to project, team or global");
  if (scope == index::Scope::global) require_room_in_global_file(store, memory);
  index::Transaction transaction(store.db());
  const bool was_global = memory.scope == index::Scope::global;
  if (was_global && scope != index::Scope::global) memory.project = here.value_or(memory.project);
  memory.scope = scope;
  memory.heading = memory.verbatim = "";  // as typed into one file, and so not redacted
  memory.paths.clear();
  index::save_wording(store.db(), memory);
  decide_on(store, memory, index::Deed::promote);
  if (was_global || scope == index::Scope::global) {
    for (const auto& project : index::all_projects(store.db())) gate::settle(store, project.id);
  }
  transaction.commit();
}

std::optional<index::Location> reach_of(index::Store& store, const index::Memory& memory, const index::Location& here) {
  if (memory.scope == index::Scope::global) return std::nullopt;
  if (memory.project == here.project.id) return here;
  return index::working_location(store.db(), index::find_project(store.db(), memory.project).value_or(here.project));
}

}  // namespace cm::review
