#include "stages/read/second_thoughts.h"

#include <algorithm>
#include <limits>
#include <set>

#include "agents/bundle.h"
#include "index/sources.h"
#include "index/turn_revisions.h"
#include "stages/read/templates.h"

namespace cm::read {
namespace {

// If not, the stored text has been redacted or purged, and must not get those words back.
bool is_part_of(std::string_view part, std::string_view whole) {
  return std::ranges::all_of(split_lines(part), [&](std::string_view line) { return contains(whole, trim(line)); });
}

const index::Turn* counterpart(const index::Turn& stored, std::span<const index::Turn> heard) {
  auto found = std::ranges::find(heard, stored.fingerprint, &index::Turn::fingerprint);
  if (found == heard.end()) {
    found = std::ranges::find_if(heard, [&](const index::Turn& turn) {
      return turn.line == stored.line && turn.kind == stored.kind &&
             (turn.kind != index::TurnKind::answer || turn.detail == stored.detail);
    });
  }
  // One that was stored from a queue has since got a record of its own.
  if (found == heard.end()) found = std::ranges::find(heard, stored.text, &index::Turn::text);
  return found == heard.end() ? nullptr : &*found;
}

// To the nearest in time that is the same, or has its words within `leeway`. Returns false if there is none.
bool give_way(index::Database& db, const index::Turn& line, std::span<const index::Turn> turns, Time leeway) {
  const index::Turn* same = nullptr;
  Time nearest = std::numeric_limits<Time>::max();
  for (const index::Turn& turn : turns) {
    const Time gap = std::abs(turn.time - line.time);
    if (gap > nearest || turn.id == line.id) continue;
    if (gap > leeway ? turn.text != line.text : !contains(one_line(turn.text), one_line(line.text))) continue;
    same = &turn;
    nearest = gap;
  }
  if (same == nullptr) return false;
  if (!same->is_rewound() && same->origin == line.origin) index::move_receipts(db, line, *same);
  index::discard_turn(db, line);
  return true;
}

}  // namespace

void rewind_lines(index::Database& db, std::string_view source, const agents::LineRange& lines) {
  for (const index::Turn& turn : index::typed_turns_of(db, source)) {
    if (turn.line >= lines.first && turn.line < lines.end) index::rewind_turn(db, turn, !lines.stands);
  }
}

void rewind_all_but(index::Database& db, std::string_view source, std::vector<Time> standing) {
  std::ranges::sort(standing);
  for (const index::Turn& turn : index::typed_turns_of(db, source))
    index::rewind_turn(db, turn, !std::ranges::binary_search(standing, turn.time));
}

void classify_again(index::Database& db, std::string_view source, std::span<const index::Turn> heard) {
  for (const index::Turn& stored : index::typed_turns_of(db, source)) {
    const index::Turn* turn = counterpart(stored, heard);
    if (turn == nullptr) {
      index::discard_turn(db, stored);
      continue;
    }
    if (turn->text != stored.text && is_part_of(turn->text, stored.text))
      index::narrow_turn(db, stored, turn->text, stored.detail);
    if (!stored.text.empty()) index::attribute_turn(db, stored, turn->origin);
    // So that it is known in a fork.
    if (turn->fingerprint != stored.fingerprint) index::set_fingerprint(db, stored, turn->fingerprint);
  }
}

void hand_over(index::Database& db, const index::Source& source, std::span<const index::Turn> from_history) {
  if (from_history.empty()) return;
  std::vector<index::Turn> turns = index::typed_turns_of(db, source.id);
  std::erase_if(turns, [&](const index::Turn& turn) { return turn.id <= from_history.back().id; });
  for (const index::Turn& line : from_history) {
    if (!give_way(db, line, turns, std::numeric_limits<Time>::max())) index::discard_turn(db, line);
  }
}

Strings weed_out_repeats(index::Database& db, index::RowId project) {
  std::vector<index::Turn> prompts = index::prompts_of(db, project);
  std::set<std::string> changed;
  index::Transaction transaction(db);
  for (const TemplateUse& use : find_templates(prompts)) {
    const index::Turn& turn = prompts[use.prompt];
    if (!use.boilerplate.empty())
      index::narrow_turn(db, turn, use.own_words, trim(use.boilerplate + "\n" + turn.detail));
    if (use.own_words.empty())
      index::attribute_turn(db, turn, use.boilerplate.empty() ? index::Origin::script : index::Origin::agent);
    changed.insert(turn.source);
  }

  std::set<std::string> bundled;
  for (const index::Source& source : index::list_source_outlines(db, project)) {
    const agents::Format* format = agents::format_of(source.kind);
    if (format != nullptr && format->open != nullptr && agents::is_bundled(source)) bundled.insert(source.id);
  }
  const auto lines =
      std::ranges::partition(prompts, [&](const index::Turn& turn) { return !bundled.contains(turn.source); });
  std::ranges::sort(prompts.begin(), lines.begin(), {}, &index::Turn::time);
  constexpr Time leeway = 3 * one_second;
  // The history has a prompt when it is typed, and a transcript when its turn comes.
  constexpr Time longest_wait = 30 * one_minute;
  for (const index::Turn& line : lines) {
    const auto first =
        std::ranges::lower_bound(prompts.begin(), lines.begin(), line.time - leeway, {}, &index::Turn::time);
    const auto end = std::ranges::upper_bound(first, lines.begin(), line.time + longest_wait, {}, &index::Turn::time);
    if (give_way(db, line, {first, end}, leeway)) changed.insert(line.source);
  }
  transaction.commit();
  return {changed.begin(), changed.end()};
}

}  // namespace cm::read
