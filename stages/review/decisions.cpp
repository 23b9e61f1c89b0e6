#include "stages/review/decisions.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/hash.h"
#include "base/unicode.h"
#include "index/ideas.h"
#include "index/memories.h"
#include "stages/consolidate/global_proposals.h"
#include "stages/gate/label.h"
#include "stages/publish/publish.h"
#include "stages/review/by_hand.h"
#include "text/publishable.h"
#include "text/redact.h"

namespace cm::review {
namespace {

void reword(index::Database& db, const index::Vocabulary& vocabulary, index::Memory& memory, std::string_view wording) {
  require_one_line(wording);
  memory.value = text::publishable_value(wording);
  if (memory.value.empty()) fail("the new wording is empty or private");
  memory.key = text::publishable_key(gate::label_statement(vocabulary, memory.value).key);
  memory.verbatim = memory.heading = "";
  index::save_wording(db, memory);
  index::add_sighting(db, memory.id,
                      {.source = index::from_command_line,
                       .quote = memory.value,
                       .time = now(),
                       .grade = index::Grade::given,
                       .confidence = 1});
}

// The published line that its row said it would replace.
std::optional<index::Memory> rival_shown(const ReviewItem& item) {
  const index::Reason reason = item.memory.standing.reason;
  const bool clashes = reason == index::Reason::contradicts || reason == index::Reason::replaced;
  return clashes && item.other && item.other->is_active() ? item.other : std::nullopt;
}

bool is_ours_to_replace(const index::Memory& rival, const index::Memory& memory) {
  return rival.project == memory.project && !rival.standing.pinned;
}

// The loaded lines that a newly published wording repeats or contradicts, but for the one that its row showed.
std::vector<SideEffect> lines_met(index::Database& db, gate::Gate& gate, const ReviewItem& item,
                                  const index::Memory& memory) {
  using enum SideEffect::Kind;
  const bool is_reworded = memory.value != item.memory.value;
  if (!memory.is_active() || (item.memory.is_active() && !is_reworded)) return {};
  std::vector<SideEffect> met;
  for (const auto& match : gate.ties_of(memory.value, memory.id)) {
    const auto other = match.tie >= gate::Tie::repeats ? index::find_memory(db, match.id) : std::nullopt;
    const bool was_shown = match.id == item.memory.standing.other && (!is_reworded || match.tie > gate::Tie::repeats);
    if (other && other->is_active() && other->paths == memory.paths && !was_shown)
      met.push_back({match.tie == gate::Tie::repeats ? repeated : contradicted, *other});
  }
  const gate::Judgement judgement = gate.check_instructions(memory);
  const gate::Match* line = judgement.allows() ? nullptr : gate::instruction_match(judgement, judgement.verdict);
  if (line == nullptr) return met;
  const bool clashes = judgement.verdict == index::Verdict::conflict;
  const std::string text = text::redact(line->text);
  if (clashes) warn(fmt::format("{} {}, which is yours to change: {}", memory.id, gate::objection_of(*line), text));
  if (is_reworded || (line->tie != gate::Tie::differs && text != item.memory.standing.instruction.text))
    met.push_back({clashes ? contradicted : repeated, {.id = text, .value = text}});
  return met;
}

index::Memory accept(index::Store& store, Outcome& outcome, std::string_view wording, bool keeps_rival) {
  const ReviewItem& item = outcome.was;
  require_person(store);
  index::Database& db = store.db();
  index::Memory memory = item.memory;
  const index::Vocabulary vocabulary(db);
  if (!wording.empty()) reword(db, vocabulary, memory, wording);
  gate::Gate gate(store, vocabulary, index::working_location(db, memory.project));
  std::optional<index::Memory> shown = rival_shown(item);
  Strings clashing;
  for (const auto& match : gate.ties_of(memory.value, memory.id)) {
    const auto other = match.tie >= gate::Tie::differs ? index::find_memory(db, match.id) : std::nullopt;
    if (other && other->is_active() && other->paths == memory.paths) clashing.push_back(match.id);
  }
  if (shown && std::erase(clashing, shown->id) == 0 && !wording.empty()) shown.reset();
  const bool waits = !wording.empty() && !clashing.empty();
  std::vector<index::Decision> decisions{{memory.id, waits             ? index::Deed::reword
                                                     : wording.empty() ? index::Deed::accept
                                                                       : index::Deed::edit}};
  if (shown && !waits && !keeps_rival) {
    if (is_ours_to_replace(*shown, memory)) {
      decisions.push_back({shown->id, index::Deed::replace, 0, memory.id});
    } else {
      warn(fmt::format("{} contradicts \"{}\", which is yours to change", memory.id, shown->value));
    }
  }
  gate::decide(store, memory.project, std::move(decisions));
  memory = index::find_memory(db, memory.id).value_or(memory);
  outcome.side_effects = lines_met(db, gate, item, memory);
  // Rewording does not answer a proposal to make it global.
  if (item.question == Question::global && wording.empty()) promote(store, memory, index::Scope::global);
  return memory;
}

index::Memory reject(index::Store& store, const ReviewItem& item) {
  index::Memory memory = item.memory;
  if (item.question == Question::topic) {
    index::save_idea(store.db(), {memory.id, memory.project, memory.key, memory.value, index::Status::forgotten});
  } else if (item.question == Question::global) {
    consolidate::decline_global_proposal(store.db(), memory.id);
  } else if (item.question == Question::blocked) {
    decide_on(store, memory, index::Deed::dismiss);
  } else if (memory.status() != index::Status::forgotten) {
    require_person_if_guarded(store, memory.id);
    std::vector<index::Decision> decisions{{memory.id, index::Deed::reject}};
    const ReviewItem row = with_other_wordings(store, item);
    for (const auto& id : row.alike) decisions.push_back({id, index::Deed::reject});
    gate::decide(store, memory.project, std::move(decisions));
    memory = index::find_memory(store.db(), memory.id).value_or(memory);
  }
  return memory;
}

index::Memory bring_back(index::Store& store, Outcome& outcome) {
  index::Memory memory = outcome.was.memory;
  if (memory.is_live()) fail("\"{}\" is {}, so there is nothing to restore", memory.value, name_of(memory.status()));
  if (memory.standing.reason != index::Reason::rejected) return accept(store, outcome, "", false);
  require_person(store);
  decide_on(store, memory, index::Deed::undo);
  return memory;
}

index::Memory carry_out(index::Store& store, const index::Location& here, Outcome& outcome, const Answer& answer) {
  const ReviewItem& item = outcome.was;
  index::Memory memory = item.memory;
  if (item.question == Question::topic && answer.choice != Choice::reject)
    fail("{0} is a topic: `cm draft-outline {0}` drafts it", memory.id);
  switch (answer.choice) {
    case Choice::accept:
    case Choice::both:
      return accept(store, outcome, "", answer.choice == Choice::both);
    case Choice::edit:
      if (trim(answer.wording).empty()) fail("the new wording is empty");
      return accept(store, outcome, answer.wording, false);
    case Choice::reject:
      return reject(store, item);
    case Choice::restore:
      return bring_back(store, outcome);
    case Choice::forget:
      forget(store, memory);
      break;
    case Choice::promote:
      require_person(store);
      promote(store, memory, answer.scope, here.project.id);
      break;
    case Choice::check:
    case Choice::word:
    case Choice::move:
      fail("{} is no ignored rule, so it has no remedy", memory.id);
  }
  return memory;
}

std::optional<Remedy> answer_ignored(index::Store& store, const IgnoredRule& ignored, const Answer& answer) {
  require_person(store);
  if (answer.choice == Choice::reject || (answer.choice == Choice::restore && ignored.is_rejected)) {
    note_answer(store.db(), ignored.rule.id, name_of(answer.choice));
    return std::nullopt;
  }
  const auto kind = from_name<RemedyKind>(name_of(answer.choice));
  const bool edits = answer.choice == Choice::edit;
  if (!kind && !edits && answer.choice != Choice::accept)
    fail("{} is the row of an ignored rule: take a remedy, edit it or reject it", ignored.rule.id);
  Remedy remedy = edits ? own_wording(answer.wording) : offered_remedy(ignored, kind);
  take_remedy(store, ignored, remedy);
  return remedy;
}

ReviewItem item_as_seen(index::Store& store, const Answer& answer) {
  const std::string stale = "already decided, or changed since it was shown, so nothing was done";
  try {
    ReviewItem item = find_review_item(store, answer.id);
    if (answer.seen.empty() || answer.seen == version_of(item)) return item;
    throw AlreadyDecided(fmt::format("{}: \"{}\" is {} ({})", stale, item.memory.value, name_of(item.memory.status()),
                                     index::explanation_in_words(store.db(), item.memory.standing)));
  } catch (const NoSuchItem&) {
    if (answer.seen.empty()) throw;
    throw AlreadyDecided(stale);
  }
}

std::set<std::string> active_ids(index::Database& db) {
  std::set<std::string> ids;
  for (const auto& memory : index::list_memories(db)) {
    if (memory.is_active()) ids.insert(memory.id);
  }
  return ids;
}

// Standing is computed, so a decision on one memory can free or retire another. Comparing finds every such case.
std::vector<SideEffect> other_changes(index::Database& db, const std::set<std::string>& active_before,
                                      const Outcome& outcome) {
  const std::string rival = replaced_by_accepting(outcome.was).value_or(index::Memory()).id;
  const bool became_global = outcome.is.scope == index::Scope::global && outcome.was.memory.scope != outcome.is.scope;
  std::vector<SideEffect> effects;
  for (const auto& memory : index::list_memories(db)) {
    if (memory.is_active() == active_before.contains(memory.id)) continue;
    const bool is_copy = became_global && memory.standing.reason == index::Reason::repeats;
    if (memory.id == outcome.is.id || memory.id == rival || is_copy) continue;
    effects.push_back({memory.is_active() ? SideEffect::Kind::published : SideEffect::Kind::retired, memory});
  }
  return effects;
}

}  // namespace

std::string_view SideEffect::in_words() const {
  if (kind == Kind::crowded_out) return "No room in the block, so left to topic files and recall";
  if (kind == Kind::repeated) return "Published beside a line that says the same";
  if (kind == Kind::contradicted) return "Published beside a line that it contradicts";
  return kind == Kind::published ? "No longer held back, so published" : "No longer published";
}

std::string version_of(const ReviewItem& item) {
  const index::Memory& memory = item.memory;
  const index::Memory rival = rival_shown(item).value_or(index::Memory());
  std::string remedies = item.ignored && item.ignored->is_rejected ? "rejected" : "";
  if (item.ignored) {
    for (const auto& remedy : item.ignored->remedies)
      remedies += fmt::format("{}{}", name_of(remedy.kind), join(remedy.paths, " "));
  }
  return hash_hex(fmt::format("{} {} {} {} {} {}\n{}{}", name_of(item.question), name_of(memory.status()),
                              name_of(memory.scope), memory.project, rival.id, rival.value, memory.value, remedies));
}

std::optional<index::Memory> replaced_by_accepting(const ReviewItem& item) {
  const std::optional<index::Memory> rival = rival_shown(item);
  return rival && is_ours_to_replace(*rival, item.memory) ? rival : std::nullopt;
}

Outcome decide(index::Store& store, const index::Location& here, const Answer& answer) {
  Outcome outcome{.was = item_as_seen(store, answer)};
  const index::Memory& was = outcome.was.memory;
  const std::optional<IgnoredRule>& ignored = outcome.was.ignored;
  const std::set<std::string> active_before = active_ids(store.db());
  index::Transaction transaction(store.db());
  if (ignored) outcome.remedy = answer_ignored(store, *ignored, answer);
  outcome.is = ignored ? was : carry_out(store, here, outcome, answer);
  const index::Memory subject = ignored ? ignored->rule.memory.value_or(was) : outcome.is;
  const std::optional<index::Location> place = reach_of(store, subject, here);
  if (was.scope != index::Scope::global) outcome.reach = place;
  // The remedy of a person's own line touches no memory, and has been written to its file by now.
  if (!ignored || ignored->rule.memory) {
    std::ranges::move(other_changes(store.db(), active_before, outcome), std::back_inserter(outcome.side_effects));
    if (subject.is_active() && answer.choice != Choice::reject) {
      for (auto& memory : publish::crowded_out(store, place, subject.id))
        outcome.side_effects.push_back({SideEffect::Kind::crowded_out, std::move(memory)});
    }
  }
  outcome.is_made = std::ranges::all_of(outcome.side_effects, [&](const SideEffect& effect) {
    return !answer.agreed || contains(*answer.agreed, effect.memory.id);
  });
  if (outcome.is_made) transaction.commit();
  return outcome;
}

Receipt receipt_for(index::Store& store, std::optional<index::RowId> project, std::string_view name) {
  index::Database& db = store.db();
  if (const std::vector<index::Memory> found = memories_named(db, project, name); !found.empty()) {
    return {item_for(db, found.front()), events_of_memory(db, found.front().id), {found.begin() + 1, found.end()}};
  }
  for (auto& item : review_queue(store, project)) {
    if (!name.empty() && (item.memory.id == name || contains(fold(item.memory.value), fold(name))))
      return {std::move(item)};
  }
  fail("no memory matches \"{}\"; `cm list --status all` shows them with their ids", name);
}

Json to_json(index::Database& db, const Receipt& receipt) {
  const auto event_json = [&](const MemoryEvent& event) {
    return to_json(event).set("title", title_of(db, event.run));
  };
  return to_json(db, receipt.item).erase("kind").set("history", Json::array_of(receipt.history, event_json));
}

}  // namespace cm::review
