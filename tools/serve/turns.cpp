#include "tools/serve/turns.h"

#include <algorithm>

#include "base/unicode.h"
#include "index/sources.h"

namespace cm::serve {

Json turns_around(index::Database& db, std::string_view source,
                  const std::function<bool(const index::Turn&)>& is_quoted) {
  constexpr std::ptrdiff_t each_side = 2;
  constexpr size_t longest_turn = 1200;
  std::vector<index::Turn> turns = index::turns_of(db, source);
  std::erase_if(turns, [&](const index::Turn& turn) { return turn.kind == index::TurnKind::read && !is_quoted(turn); });
  const std::ptrdiff_t at = std::ranges::find_if(turns, is_quoted) - turns.begin();
  Json shown = Json::array();
  if (at == std::ssize(turns)) return shown;
  for (auto index = std::max<std::ptrdiff_t>(0, at - each_side);
       index < std::min(std::ssize(turns), at + each_side + 1); ++index) {
    const index::Turn& turn = turns[static_cast<size_t>(index)];
    shown.push(Json::object({{"kind", name_of(turn.kind)},
                             {"text", index == at ? turn.text : shorten(turn.text, longest_turn)},
                             {"quoted", index == at}}));
  }
  return shown;
}

}  // namespace cm::serve
