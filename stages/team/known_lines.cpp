#include "stages/team/known_lines.h"

#include <algorithm>

#include "index/memories.h"

namespace cm {
namespace {

std::string state_name(const Location& location) {
  return "team_lines:" + location.checkout.string();
}

}  // namespace

KnownLines load_known_lines(Database& db, const Location& location) {
  KnownLines lines;
  for (const auto& [wording, line] : load_state(db, state_name(location)).fields()) {
    lines[wording] = {line["memory"].text(), line["time"].integer()};
  }
  return lines;
}

void save_known_lines(Database& db, const Location& location, const KnownLines& lines) {
  if (lines == load_known_lines(db, location)) return;
  Json state = Json::object();
  for (const auto& [wording, line] : lines) {
    state.set(wording, Json::object({{"memory", line.memory}, {"time", line.time}}));
  }
  save_state(db, state_name(location), state);
}

bool has_own_evidence(Database& db, const Memory& memory) {
  return std::ranges::any_of(evidence_of(db, memory.id), [](const auto& piece) { return piece.source != from_team; });
}

}  // namespace cm
