#include "stages/recall/pull.h"

#include <algorithm>

#include "base/error.h"
#include "base/unicode.h"
#include "index/entries.h"
#include "index/memories.h"
#include "index/search_index.h"
#include "index/sources.h"
#include "index/usage.h"

namespace cm {
namespace {

constexpr size_t own_bytes = 12000;
constexpr size_t neighbour_bytes = 1200;
constexpr size_t outline_bytes = 160;
constexpr size_t outline_lines = 60;

std::string heading_of(const Source& source) {
  return fmt::format("{}, {}{}\n{}\n", source.id, format_date(source.started),
                     source.branch.empty() ? "" : ", branch " + source.branch, source.file.string());
}

std::string label_of(const Turn& turn) {
  const bool went_wrong = turn.outcome == Outcome::failed || turn.outcome == Outcome::refused;
  return fmt::format("[{}] {}{}, line {}", turn_name(turn.id), name_of(turn.kind),
                     went_wrong ? fmt::format(" ({})", name_of(turn.outcome)) : "", turn.line);
}

std::string turn_in_context(Database& db, const Turn& wanted, size_t around) {
  std::vector<Turn> turns = turns_of(db, wanted.source);
  std::erase_if(turns, [&](const Turn& turn) { return turn.kind == TurnKind::read && turn.id != wanted.id; });
  const auto at = static_cast<size_t>(
      std::find_if(turns.begin(), turns.end(), [&](const Turn& turn) { return turn.id == wanted.id; }) - turns.begin());
  std::string text = heading_of(resolve_source(db, wanted.source));
  for (size_t index = at - std::min(at, around); index < turns.size() && index <= at + around; ++index) {
    text += fmt::format("\n{}\n{}\n", label_of(turns[index]),
                        shorten(full_text(turns[index]), index == at ? own_bytes : neighbour_bytes));
  }
  return text;
}

std::string memory_with_evidence(Database& db, const Memory& memory) {
  std::string text =
      fmt::format("[{}] {} memory, {}\n{}\n", memory.id, name_of(memory.status), memory.key, memory.value);
  for (const auto& piece : evidence_of(db, memory.id)) {
    text += fmt::format("\n{}{}, {}, {}\n\"{}\"\n", piece.turn == 0 ? "" : "[" + turn_name(piece.turn) + "] ",
                        name_of(piece.origin), piece.source, format_date(piece.time), piece.quote);
  }
  return text;
}

std::string outline_of(Database& db, const Source& source) {
  std::string text = heading_of(source);
  if (const auto entry = find_entry(db, source.id)) text += "\n" + searchable_text(*entry) + "\n";
  std::vector<Turn> turns = turns_of(db, source.id);
  const auto is_minor = [](const Turn& turn) { return !turn.is_typed(); };
  if (!std::all_of(turns.begin(), turns.end(), is_minor)) std::erase_if(turns, is_minor);
  for (size_t index = 0; index < std::min(turns.size(), outline_lines); ++index) {
    text += fmt::format("\n[{}] {}", turn_name(turns[index].id), shorten(one_line(turns[index].text), outline_bytes));
  }
  if (turns.size() > outline_lines) text += fmt::format("\n… `cm source-pull {}` prints all of it", source.id);
  return text + "\n";
}

}  // namespace

std::string turn_name(RowId turn) {
  return fmt::format("t{}", turn);
}

std::string full_text(const Turn& turn) {
  if (turn.detail.empty() || turn.kind == TurnKind::write || contains(turn.text, turn.detail)) return turn.text;
  const bool detail_follows = turn.kind == TurnKind::prompt || turn.kind == TurnKind::command;
  return detail_follows ? turn.text + "\n" + turn.detail : turn.detail + "\n" + turn.text;
}

std::string pull(Store& store, std::string_view id, size_t around) {
  Database& db = store.db();
  if (const auto memory = find_memory(db, id)) {
    note_use(store.places.data, {memory->id}, Use::pull);
    return memory_with_evidence(db, *memory);
  }
  if (const auto number = id.starts_with('t') ? parse_integer(id.substr(1)) : std::nullopt) {
    const auto turn = find_turn(db, *number);
    if (!turn) fail("there is no turn {}; take an id from a search result", id);
    note_use(store.places.data, {turn->source}, Use::pull);
    return turn_in_context(db, *turn, around);
  }
  const Source source = resolve_source(db, id);
  note_use(store.places.data, {source.id}, Use::pull);
  return outline_of(db, source);
}

}  // namespace cm
