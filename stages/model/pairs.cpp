#include "stages/model/pairs.h"

#include "index/projects.h"
#include "stages/dream/support.h"
#include "stages/model/model.h"
#include "stages/model/prompts.h"

namespace cm {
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
void ask_about(Model& model, const std::string& instructions, const Strings& questions) {
  Prompt prompt{
      .instructions = instructions,
      .schema = object_schema({{"pairs", list_schema(object_schema({{"pair", plain_schema("integer")},
                                                                    {"verdict", choice_schema(all_names<Likeness>())},
                                                                    {"merged", plain_schema("string")}}))}})};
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

PairVerdict read_verdict(const Vocabulary& vocabulary, const Json& json, const StatementPair& pair) {
  PairVerdict verdict{from_name<Likeness>(json["verdict"].text()).value_or(Likeness::different)};
  const std::string both = pair.older + "\n" + pair.newer;
  const std::string merged = one_line(json["merged"].text());
  if (verdict.likeness == Likeness::same && !merged.empty() &&
      find_unsupported(vocabulary, merged, {both, both}).empty()) {
    verdict.merged = merged;
  }
  return verdict;
}

}  // namespace

std::vector<std::optional<PairVerdict>> judge_pairs(Store& store, RowId project,
                                                    const std::vector<StatementPair>& pairs) {
  std::vector<std::optional<PairVerdict>> verdicts(pairs.size());
  Model model(store, "model.backend");
  if (pairs.empty() || !model.is_chosen() || !is_enrolled(store.db(), project)) return verdicts;

  const std::string instructions = prompt_text("pairs");
  Strings unanswered;
  for (const auto& pair : pairs) {
    if (unanswered.size() < most_pairs_in_a_call && !model.recall(instructions + render(pair)))
      unanswered.push_back(render(pair));
  }
  try {
    if (!unanswered.empty() && store.access() == Access::write) ask_about(model, instructions, unanswered);
  } catch (const ModelFailure& failure) {
    if (failure.trouble != Trouble::capped)
      warn(fmt::format("{} could not compare memories: {}", model.label(), failure.what()));
  }
  const Vocabulary vocabulary(store.db());
  for (size_t index = 0; index < pairs.size(); ++index) {
    if (const auto json = model.recall(instructions + render(pairs[index]))) {
      verdicts[index] = read_verdict(vocabulary, *json, pairs[index]);
    }
  }
  return verdicts;
}

}  // namespace cm
