#include "stages/review/ignored.h"

#include <algorithm>

#include "base/error.h"
#include "index/memories.h"
#include "index/runs.h"
#include "stages/gate/compare.h"
#include "stages/gate/standing.h"
#include "stages/publish/policy.h"
#include "stages/review/by_hand.h"
#include "stages/review/decisions.h"
#include "text/publishable.h"

namespace cm::review {
namespace {

// One guess at a repeat is too often something else, and so is one piece of text in an edit.
bool deserves_a_row(const Lapses& lapses) {
  const auto is_sure = [](const index::Evidence& seen) { return seen.confidence >= 1; };
  return lapses.conversations() > 1 || std::ranges::any_of(lapses.repeats, is_sure) ||
         std::ranges::any_of(lapses.breaches, is_sure);
}

// What was held back as a repeat of the old wording would come forward as news.
std::vector<index::Decision> forgetting_old_wording(index::Database& db, const LoadedRule& rule,
                                                    const std::string& wording) {
  gate::LazyReader reader(db);
  std::vector<index::Decision> decisions;
  for (const auto& memory : index::list_memories(db, rule.location.project.id)) {
    const index::Standing& standing = memory.standing;
    const bool repeats = rule.memory
                             ? standing.reason == index::Reason::repeats && standing.other == rule.memory->id
                             : standing.reason == index::Reason::repeats_line && standing.instruction.text == rule.text;
    if (repeats && gate::compare_statements(reader.get(), memory.value, wording).tie != gate::Tie::repeats)
      decisions.push_back({memory.id, index::Deed::forget});
  }
  return decisions;
}

// The one change that we make outside our markers, to the very words that the person was shown. Gives the rule's new
// id.
std::string reword_own_line(index::Store& store, const LoadedRule& rule, const std::string& wording) {
  index::Database& db = store.db();
  const auto& [file, statement, agents] = rule.line;
  if (is_within(file, rule.location.checkout)) publish::require_writable_place(store, rule.location, file);
  const std::string before = read_file(file);
  const std::vector<std::string_view> lines = split_lines(before);
  const std::string_view line =
      statement.line <= std::ssize(lines) ? lines[static_cast<size_t>(statement.line - 1)] : "";
  const size_t column = line.find(statement.text);
  const std::vector<text::Statement> parts = text::statements_of(wording);
  if (column == std::string_view::npos || parts.empty())
    fail("{}:{}: cannot find the rule on that one line; change it in the file", file.string(), statement.line);
  std::string after = before;
  after.replace(static_cast<size_t>(line.data() - before.data()) + column, statement.text.size(), wording);
  publish::fix_line_date(db, rule.location.project.id, rule.line, rule.since);
  publish::fix_line_date(db, rule.location.project.id, {file, parts.front()}, rule.since);
  for (index::Check check : rule.enforced) {
    check.rule = parts.front().text;
    index::save_check(db, check);
  }
  index::log_file_change(db, {file, before, after});
  if (!swap_file(file, before, after)) fail("{} changed meanwhile, and was left alone", file.string());
  return id_of_rule(rule.location.project, parts.front().text);
}

void reword_memory(index::Store& store, const index::Location& here, const index::Memory& memory,
                   const std::string& wording) {
  const index::Memory reworded = decide(store, here, {Choice::edit, memory.id, "", wording}).is;
  if (!reworded.is_active()) fail("that wording {}", index::explanation_in_words(store.db(), reworded.standing));
}

void move_to_paths(index::Store& store, index::Memory memory, const Strings& paths) {
  memory.scope = index::Scope::workspace;
  memory.paths = paths;
  memory.heading = memory.verbatim = "";
  index::save_wording(store.db(), memory);
  decide_on(store, memory, index::Deed::promote);
}

}  // namespace

std::vector<IgnoredRule> ignored_rules(index::Store& store, std::optional<index::RowId> project) {
  std::vector<IgnoredRule> found;
  gate::LazyReader reader(store.db());
  for (const auto& location : locations_of(store.db(), project)) {
    Replay replay(store.db(), location.project.id);
    for (auto& record : records_of(store, reader, location, replay)) {
      const bool is_rejected = !record.answers.empty() && record.answers.back().choice == "reject";
      Time answered = 0;
      for (const auto& answer : record.answers) {
        if (from_name<RemedyKind>(answer.choice)) answered = answer.time;
      }
      for (const auto& check : record.rule.enforced) answered = std::max(answered, check.added);
      Lapses lapses = between(record.loaded, answered);
      if (record.rule.line.file.empty() || !deserves_a_row(lapses)) continue;
      std::vector<Remedy> remedies = remedies_for(record.rule, lapses, replay);
      const Tally so_far = tally_until(record, replay, now());
      found.push_back({std::move(record.rule), std::move(lapses), std::move(remedies), so_far, is_rejected});
    }
  }
  std::ranges::stable_sort(found, std::greater(), [](const IgnoredRule& ignored) {
    return std::pair(gate::conversations_in(ignored.lapses.repeats), ignored.lapses.conversations());
  });
  return found;
}

Remedy own_wording(std::string_view wording) {
  require_one_line(wording);
  Remedy remedy{.kind = RemedyKind::word, .wording = text::publishable_value(wording)};
  if (remedy.wording.empty()) fail("the new wording is empty or private");
  return remedy;
}

Remedy offered_remedy(const IgnoredRule& ignored, std::optional<RemedyKind> kind) {
  for (const auto& remedy : ignored.remedies) {
    if (!kind || remedy.kind == *kind) return remedy;
  }
  fail("no such remedy is offered for {0}; `cm review edit {0} TEXT` rewords it", ignored.rule.id);
}

void take_remedy(index::Store& store, const IgnoredRule& ignored, const Remedy& remedy) {
  const LoadedRule& rule = ignored.rule;
  index::Transaction transaction(store.db());
  std::string id = rule.id;
  std::vector<index::Decision> outdated;
  if (remedy.kind == RemedyKind::word) outdated = forgetting_old_wording(store.db(), rule, remedy.wording);
  for (const auto& check : remedy.checks) index::save_check(store.db(), check);
  if (remedy.kind == RemedyKind::word && !rule.memory) id = reword_own_line(store, rule, remedy.wording);
  if (remedy.kind == RemedyKind::word && rule.memory) reword_memory(store, rule.location, *rule.memory, remedy.wording);
  if (remedy.kind == RemedyKind::move && rule.memory) move_to_paths(store, *rule.memory, remedy.paths);
  note_answer(store.db(), id, name_of(remedy.kind), ignored.so_far);
  if (!outdated.empty()) gate::decide(store, rule.location.project.id, std::move(outdated));
  transaction.commit();
}

}  // namespace cm::review
