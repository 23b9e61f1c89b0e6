#include "tools/maintain/purge.h"

#include <algorithm>

#include "base/error.h"
#include "base/git.h"
#include "index/backups.h"
#include "index/checks.h"
#include "index/memories.h"
#include "index/scrub.h"
#include "index/search_index.h"
#include "index/sources.h"
#include "stages/publish/publish.h"
#include "stages/read/read.h"
#include "stages/review/by_hand.h"

namespace cm::maintain {
namespace {

constexpr size_t shortest_text = 4;
constexpr size_t shortest_quote = 16;

// The text is most likely in the conversation that is going on, of which the store has only the start.
void read_what_is_new(index::Store& store) {
  std::vector<read::PendingSource> pending = read::survey_sources(store, std::nullopt, 0).pending;
  std::erase_if(pending, [&](const read::PendingSource& source) {
    return source.state == read::SourceState::fresh && !index::is_enrolled(store.db(), source.source.project);
  });
  read::read_sources(store, pending, [](const read::ReadResult& /*result*/) { return true; });
}

bool goes(index::Database& db, const index::Memory& memory, const index::TextPattern& pattern) {
  const std::vector<index::Evidence> evidence = index::sightings_of(db, memory.id);
  const bool loses_its_receipts = !evidence.empty() && std::ranges::all_of(evidence, [&](const index::Evidence& piece) {
    return pattern.occurs_in(piece.quote);
  });
  return loses_its_receipts || pattern.occurs_in(join({memory.key, memory.value, memory.verbatim}, "\n"));
}

std::vector<index::Memory> memories_in_reach(index::Database& db, std::optional<index::RowId> only) {
  std::vector<index::Memory> memories = index::list_memories(db);
  std::erase_if(memories, [&](const index::Memory& memory) {
    return only && memory.project != *only && memory.scope != index::Scope::global;
  });
  return memories;
}

// A line left in a block would be taken for a person's own, and stored again.
void unpublish(index::Store& store, const index::TextPattern& pattern, std::optional<index::RowId> only) {
  std::map<index::RowId, std::vector<index::Decision>> decisions;
  for (index::Memory& memory : memories_in_reach(store.db(), only)) {
    if (pattern.occurs_in(memory.heading)) {
      memory.heading = pattern.removed_from(memory.heading);
      index::save_wording(store.db(), memory);
    }
    if (!goes(store.db(), memory, pattern)) continue;
    index::note_purged_line(store.db(), memory);
    if (memory.status() != index::Status::forgotten)
      decisions[memory.project].push_back({memory.id, index::Deed::purge});
  }
  for (auto& [project, purged] : decisions) gate::decide(store, project, std::move(purged));
  for (const auto& publication : publish::publish(store, std::nullopt, publish::OldBranch::rewrite)) {
    if (!publication.problem().empty()) warn("a block may still hold the text: " + publication.problem());
    const auto checkout = only ? Checkout::containing(publication.target) : std::nullopt;
    if (only && index::project_at(store.db(), checkout ? checkout->root : publication.target.parent_path()) != *only)
      continue;
    if (is_file(publication.target) && pattern.occurs_in(read_file(publication.target)))
      warn(publication.target.string() + " still holds the text, where it is not cm's to change");
  }
}

PurgeReach reach_of(index::Database& db, const index::TextPattern& pattern, std::optional<index::RowId> only) {
  PurgeReach reach;
  for (const auto& memory : memories_in_reach(db, only)) {
    if (goes(db, memory, pattern)) reach[memory.project].memories.push_back(memory);
  }
  for (const auto& source : index::list_sources(db, only)) {
    const std::vector<index::Turn> turns = index::turns_of(db, source.id);
    const auto first = std::ranges::find_if(
        turns, [&](const index::Turn& turn) { return pattern.occurs_in(turn.text) || pattern.occurs_in(turn.detail); });
    if (first != turns.end()) reach[source.project].turns.push_back(*first);
  }
  return reach;
}

bool takes_a_guard(index::Database& db, const index::TextPattern& pattern, std::optional<index::RowId> only,
                   const PurgeReach& reach) {
  return std::ranges::any_of(index::list_checks(db, only), [&](const index::Check& check) {
    const auto has_its_memory = [&](const auto& hits) {
      return std::ranges::count(hits.second.memories, check.memory, &index::Memory::id) > 0;
    };
    return std::ranges::any_of(reach, has_its_memory) ||
           pattern.occurs_in(join(
               {check.id, check.command, join(check.paths, "\n"), check.text, check.rule, check.memory, check.file},
               "\n"));
  });
}

// Its value, what it once said, and its quotes.
Strings texts_of(index::Database& db, const index::Memory& memory) {
  Strings texts = {memory.value};
  for (const auto& change : index::history_of_memory(db, memory.id)) texts.push_back(change.before["value"].text());
  for (const auto& piece : index::evidence_of(db, memory.id)) texts.push_back(piece.quote);
  // A quote such as "yes, do that" is in many turns that have nothing to do with it.
  std::erase_if(texts, [&](const auto& text) { return text != memory.value && text.size() < shortest_quote; });
  for (auto& text : texts) text.resize(without_full_stop(text).size());
  return texts;
}

}  // namespace

std::optional<Purge> purge_memory_or_text(index::Store& store, std::optional<index::RowId> project,
                                          std::optional<index::RowId> only, const std::string& words,
                                          const std::function<bool(const PurgeReach&)>& agrees) {
  if (one_line(words).size() < shortest_text)
    fail("\"{}\" is too short to purge: it would take much else with it", words);
  Purge purge;
  Strings texts = {words};
  if (const std::vector<index::Memory> named = review::memories_named(store.db(), project, words); named.size() == 1) {
    purge.memory = named.front().id;
    texts = texts_of(store.db(), named.front());
    if (!purge.memory.starts_with(words)) texts.push_back(words);
  }
  const index::TextPattern pattern(texts);
  read_what_is_new(store);
  publish::absorb_all_edits(store, std::nullopt);
  const PurgeReach reach = reach_of(store.db(), pattern, only);
  if (takes_a_guard(store.db(), pattern, only, reach)) review::require_person(store);
  if (!agrees(reach)) return std::nullopt;
  unpublish(store, pattern, only);
  purge.rows = index::scrub_store(store.db(), pattern, only);
  index::update_search_index(store.db());
  index::erase_old_copies(store);
  return purge;
}

}  // namespace cm::maintain
