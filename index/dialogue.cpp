#include "index/dialogue.h"

#include "text/patterns.h"

namespace cm::index {

std::string_view reply_before(std::span<const Turn> turns, size_t index) {
  if (turns[index].kind == TurnKind::answer) return turns[index].detail;
  for (; index > 0 && !turns[index - 1].is_typed(); --index) {
    if (turns[index - 1].kind == TurnKind::reply) return turns[index - 1].text;
  }
  return {};
}

const Turn* refused_call(std::span<const Turn> turns, size_t index) {
  for (; index > 0 && !turns[index - 1].is_typed() && turns[index - 1].kind != TurnKind::reply; --index) {
    if (turns[index - 1].outcome == Outcome::refused) return &turns[index - 1];
  }
  return nullptr;
}

bool accepts_reply(const Turn& turn) {
  static const text::Patterns accepts("data/model/accepts.txt");
  return turn.kind == TurnKind::answer || accepts.match(turn.text);
}

}  // namespace cm::index
