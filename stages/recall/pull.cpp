#include "stages/recall/pull.h"

#include <algorithm>

#include "base/error.h"
#include "base/unicode.h"
#include "index/entries.h"
#include "index/memories.h"
#include "index/search_index.h"
#include "index/sources.h"
#include "index/usage.h"

namespace cm::recall {
namespace {

constexpr size_t own_bytes = 12000;
constexpr size_t neighbour_bytes = 1200;
constexpr size_t outline_bytes = 160;
constexpr size_t outline_lines = 60;

std::string heading_of(const index::Source& source) {
  return fmt::format("{}, {}{}\n{}\n", source.id, format_date(source.started),
                     source.branch.empty() ? "" : ", branch " + source.branch, source.file.string());
}

std::string label_of(const index::Turn& turn) {
  return fmt::format("[{}] {}{}, line {}", turn_name(turn.id), name_of(turn.kind),
                     turn.went_wrong() ? fmt::format(" ({})", name_of(turn.outcome)) : "", turn.line);
}

std::string turn_in_context(index::Database& db, const index::Turn& wanted, size_t around) {
  std::vector<index::Turn> turns = index::turns_of(db, wanted.source);
  std::erase_if(turns,
                [&](const index::Turn& turn) { return turn.kind == index::TurnKind::read && turn.id != wanted.id; });
  const auto at = static_cast<size_t>(
      std::find_if(turns.begin(), turns.end(), [&](const index::Turn& turn) { return turn.id == wanted.id; }) -
      turns.begin());
  std::string text = heading_of(index::resolve_source(db, wanted.source));
  for (size_t index = at - std::min(at, around); index < turns.size() && index <= at + around; ++index) {
    text += fmt::format("\n{}\n{}\n", label_of(turns[index]),
                        shorten(full_text(turns[index]), index == at ? own_bytes : neighbour_bytes));
  }
  return text;
}

std::string memory_with_evidence(index::Database& db, const index::Memory& memory) {
  std::string text =
      fmt::format("[{}] {} memory, {}\n{}\n", memory.id, name_of(memory.status()), memory.key, memory.value);
  for (const auto& piece : index::evidence_of(db, memory.id)) {
    text += fmt::format("\n{}{}, {}, {}\n\"{}\"\n", piece.turn == 0 ? "" : "[" + turn_name(piece.turn) + "] ",
                        name_of(piece.origin), piece.source, format_date(piece.time), piece.quote);
  }
  return text;
}

std::string outline_of(index::Database& db, const index::Source& source) {
  std::string text = heading_of(source);
  if (const auto entry = index::find_entry(db, source.id)) text += "\n" + index::searchable_text(*entry) + "\n";
  std::vector<index::Turn> turns = index::turns_of(db, source.id);
  const auto is_minor = [](const index::Turn& turn) { return !turn.is_typed(); };
  if (!std::all_of(turns.begin(), turns.end(), is_minor)) std::erase_if(turns, is_minor);
  for (size_t index = 0; index < std::min(turns.size(), outline_lines); ++index) {
    text += fmt::format("\n[{}] {}", turn_name(turns[index].id), shorten(one_line(turns[index].text), outline_bytes));
  }
  if (turns.size() > outline_lines)
    text += fmt::format("\n… `cm source-pull {} --markdown` prints all of it", source.id);
  return text + "\n";
}

}  // namespace

std::string turn_name(index::RowId turn) {
  return fmt::format("t{}", turn);
}

std::string full_text(const index::Turn& turn) {
  if (turn.detail.empty() || turn.kind == index::TurnKind::write || contains(turn.text, turn.detail)) return turn.text;
  const bool detail_follows = turn.kind == index::TurnKind::prompt || turn.kind == index::TurnKind::command;
  return detail_follows ? turn.text + "\n" + turn.detail : turn.detail + "\n" + turn.text;
}

std::string pull(index::Store& store, std::string_view id, size_t around) {
  index::Database& db = store.db();
  if (const auto memory = index::find_memory(db, id)) {
    index::note_use(store.places.data, {memory->id}, index::Use::pull);
    return memory_with_evidence(db, *memory);
  }
  if (const auto number = id.starts_with('t') ? parse_integer(id.substr(1)) : std::nullopt) {
    const auto turn = index::find_turn(db, *number);
    if (!turn) fail("there is no turn {}; take an id from a search result", id);
    index::note_use(store.places.data, {turn->source}, index::Use::pull);
    return turn_in_context(db, *turn, around);
  }
  const index::Source source = index::resolve_source(db, id);
  index::note_use(store.places.data, {source.id}, index::Use::pull);
  return outline_of(db, source);
}

}  // namespace cm::recall
