#include "text/worth.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.h"
#include "base/resources.h"

namespace cm::text {
namespace {

using Worths = std::map<std::string, double, std::less<>>;

Worths load_worths() {
  constexpr std::string_view file = "data/cues/worth.txt";
  Worths worths;
  for (const auto& line : list_resource(file)) {
    const std::string tidy = one_line(line);
    const auto words = split(tidy, ' ');
    const auto value = words.size() == 2 ? parse_number(words[1]) : std::nullopt;
    if (!value) fail("{}: expected a name and a number, not \"{}\"", file, line);
    worths[std::string(words[0])] = *value;
  }
  return worths;
}

const Worths& worths() {
  static const Worths loaded = load_worths();
  return loaded;
}

}  // namespace

double worth_of(std::string_view feature) {
  const auto found = worths().find(feature);
  return found == worths().end() ? 0 : found->second;
}

const Strings& weighed_cues() {
  static const Strings cues = [] {
    constexpr std::string_view prefix = "cue:";
    Strings names;
    for (const auto& [name, value] : worths()) {
      if (name.starts_with(prefix)) names.push_back(name.substr(prefix.size()));
    }
    return names;
  }();
  return cues;
}

double chance_from(double log_odds) {
  return 1 / (1 + std::exp(-log_odds));
}

double log_odds_of(double chance) {
  const double bounded = std::clamp(chance, 0.001, 0.999);
  return std::log(bounded / (1 - bounded));
}

}  // namespace cm::text
