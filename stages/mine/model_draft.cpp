#include "stages/mine/model_draft.h"

#include <algorithm>
#include <set>

#include "base/unicode.h"
#include "index/ideas.h"
#include "index/sources.h"
#include "stages/mine/outline.h"
#include "stages/model/prompts.h"
#include "text/data_points.h"

namespace cm::mine {
namespace {

constexpr std::ptrdiff_t turns_around = 2;
constexpr size_t longest_turn = 2500;
constexpr size_t most_material = 30'000;

std::string material_for(index::Database& db, const index::Idea& idea, const std::vector<index::Evidence>& evidence) {
  std::string material = fmt::format("Title: {}\nAngle: {}\n", idea.title, idea.angle);
  std::set<index::RowId> given;
  for (const auto& piece : evidence) {
    std::vector<index::Turn> turns = index::turns_of(db, piece.source);
    std::erase_if(turns,
                  [](const index::Turn& turn) { return !turn.is_typed() && turn.kind != index::TurnKind::reply; });
    const auto place = std::ranges::find(turns, piece.turn, &index::Turn::id) - turns.begin();
    material += fmt::format("\nSource {}: {}\n", piece.source, one_line(piece.quote));
    for (auto index = std::max<std::ptrdiff_t>(place - turns_around, 0);
         index < std::min(place + turns_around + 1, std::ssize(turns)); ++index) {
      const index::Turn& turn = turns[static_cast<size_t>(index)];
      if (material.size() > most_material || !given.insert(turn.id).second) continue;
      material += fmt::format("  {}: {}\n", name_of(turn.origin), shorten(one_line(turn.text), longest_turn));
    }
  }
  return material;
}

Json body_in(const Json& reply) {
  if (trim(reply["body"].text()).empty()) fail("it has no body");
  return reply["body"];
}

Strings unsupported_figures(std::string_view body, std::string_view material) {
  const std::set<std::string> known = text::figures_in(material);
  Strings values;
  for (const auto& point : text::data_points_in(body)) {
    if (!std::ranges::includes(known, text::figures_in(point.value)) && !contains(values, point.value))
      values.push_back(point.value);
  }
  return values;
}

}  // namespace

std::string draft_by_model(index::Store& store, model::Model& model, const index::Idea& idea) {
  const auto evidence = index::grounds_of(store.db(), idea.id).value_or(index::Grounds()).evidence;
  const model::Prompt prompt{.instructions = model::prompt_text("article"),
                             .material = material_for(store.db(), idea, evidence),
                             .schema = model::object_schema({{"body", model::plain_schema("string")}})};
  std::string body(trim(model.ask(prompt, body_in).text()));
  if (const Strings figures = unsupported_figures(body, prompt.material); !figures.empty()) {
    body += fmt::format("\n\nTODO: no source gives {}.", join(figures, ", "));
  }
  return fmt::format("{}\n> A first draft by {}. Check it against its evidence.\n\n{}\n\n## Evidence\n\n{}\n",
                     front_matter_of(idea), model.label(), body, evidence_list(evidence));
}

}  // namespace cm::mine
