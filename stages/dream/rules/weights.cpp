#include "stages/dream/rules/weights.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/resources.h"
#include "base/strings.h"

namespace cm::rules {
namespace {

Weights load_weights() {
  constexpr std::string_view file = "data/cues/weights.txt";
  Weights weights;
  const std::map<std::string_view, std::vector<Weight>*> lists{
      {"form", &weights.forms}, {"signal", &weights.signals}, {"hint", &weights.hints}, {"context", &weights.contexts}};
  for (const auto& line : list_resource(file)) {
    const std::string tidy = one_line(line);
    const auto words = split(tidy, ' ');
    const auto value = words.size() == 3 ? parse_number(words[2]) : std::nullopt;
    if (!value || !lists.contains(words[0])) {
      fail("{}: expected form, signal, hint or context, a name and a number, not \"{}\"", file, line);
    }
    auto& list = *lists.at(words[0]);
    std::erase_if(list, [&](const Weight& weight) { return weight.name == words[1]; });
    list.push_back({std::string(words[1]), *value});
  }
  for (const auto& [kind, list] : lists) std::ranges::stable_sort(*list, std::greater<>(), &Weight::value);
  return weights;
}

}  // namespace

double Weights::of_context(std::string_view name) const {
  const auto found = std::ranges::find(contexts, name, &Weight::name);
  return found == contexts.end() ? 0 : found->value;
}

const Weights& cue_weights() {
  static const Weights weights = load_weights();
  return weights;
}

}  // namespace cm::rules
