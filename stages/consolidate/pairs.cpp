#include "stages/consolidate/pairs.h"

#include "index/projects.h"
#include "stages/gate/support.h"
#include "stages/model/model.h"
#include "stages/model/prompts.h"

namespace cm::consolidate {
namespace {

constexpr size_t most_pairs_in_a_call = 40;

std::string render(const StatementPair& pair) {
  return fmt::format("older: {}\nnewer: {}\n", one_line(pair.older), one_line(pair.newer));
}

Json verdicts_in(const Json& reply) {
  if (!reply["pairs"].is_array()) fail("it has no list of pairs");
  return reply["pairs"];
}

// Puts the verdicts into the cache.
void ask_about(model::Model& model, const std::string& instructions, const Strings& questions) {
  model::Prompt prompt{
      .instructions = instructions,
      .schema = model::object_schema(
          {{"pairs", model::list_schema(model::object_schema({{"pair", model::plain_schema("integer")},
                                                              {"verdict", model::choice_schema(all_names<Likeness>())},
                                                              {"merged", model::plain_schema("string")}}))}})};
  for (size_t index = 0; index < questions.size(); ++index) {
    prompt.material += fmt::format("Pair {}\n{}", index + 1, questions[index]);
  }
  for (const auto& verdict : model.ask(prompt, verdicts_in).items()) {
    const auto index = static_cast<size_t>(verdict["pair"].integer() - 1);
    if (index < questions.size() && from_name<Likeness>(verdict["verdict"].text())) {
      model.keep(instructions + questions[index], verdict, {});
    }
  }
}

PairVerdict read_verdict(const index::Vocabulary& vocabulary, const Json& json, const StatementPair& pair) {
  PairVerdict verdict{from_name<Likeness>(json["verdict"].text()).value_or(Likeness::different)};
  const std::string both = pair.older + "\n" + pair.newer;
  const std::string merged = one_line(json["merged"].text());
  if (verdict.likeness == Likeness::same && !merged.empty() &&
      gate::find_unsupported(vocabulary, merged, {both, both}).empty()) {
    verdict.merged = merged;
  }
  return verdict;
}

}  // namespace

std::vector<std::optional<PairVerdict>> judge_pairs(index::Store& store, index::RowId project,
                                                    const std::vector<StatementPair>& pairs) {
  std::vector<std::optional<PairVerdict>> verdicts(pairs.size());
  model::Model model(store, "model.backend");
  if (pairs.empty() || !model.is_chosen() || !index::is_enrolled(store.db(), project)) return verdicts;

  const std::string instructions = model::prompt_text("pairs");
  Strings unanswered;
  for (const auto& pair : pairs) {
    if (unanswered.size() < most_pairs_in_a_call && !model.recall(instructions + render(pair)))
      unanswered.push_back(render(pair));
  }
  try {
    if (!unanswered.empty() && store.access() == index::Access::write) ask_about(model, instructions, unanswered);
  } catch (const model::ModelFailure& failure) {
    if (failure.trouble != model::Trouble::capped)
      warn(fmt::format("{} could not compare memories: {}", model.label(), failure.what()));
  }
  const index::Vocabulary vocabulary(store.db());
  for (size_t index = 0; index < pairs.size(); ++index) {
    if (const auto json = model.recall(instructions + render(pairs[index]))) {
      verdicts[index] = read_verdict(vocabulary, *json, pairs[index]);
    }
  }
  return verdicts;
}

}  // namespace cm::consolidate
