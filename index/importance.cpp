#include "index/importance.h"

#include <algorithm>
#include <cmath>

namespace cm::index {
namespace {

constexpr int base_score = 4;

int usage_points(std::int64_t uses, bool read_in_depth) {
  return points_for_use(uses) + (read_in_depth ? 1 : 0);
}

void note_factor(Json& factors, std::string_view name, bool applies) {
  if (applies) {
    factors.set(name, true);
  } else {
    factors.erase(name);
  }
}

}  // namespace

int score_of(std::initializer_list<Points> points) {
  double sum = 0;
  for (const auto& [worth, earned] : points) sum += earned ? worth : 0;
  return std::clamp(static_cast<int>(std::lround(sum)), 1, 10);
}

int points_for_use(std::int64_t uses) {
  return (uses >= 3 ? 1 : 0) + (uses >= 10 ? 1 : 0);
}

Importance rate_importance(const ImportanceFactors& factors) {
  Importance importance{.score = score_of({{base_score},
                                           {2, factors.measurements || factors.root_cause || factors.named_decision},
                                           {2, factors.novel},
                                           {1, factors.evergreen},
                                           {-2, factors.redundant},
                                           {1, factors.sustained},
                                           {-1, factors.chore},
                                           {-1, factors.is_article}})};
  note_factor(importance.factors, "measurements", factors.measurements);
  note_factor(importance.factors, "root_cause", factors.root_cause);
  note_factor(importance.factors, "named_decision", factors.named_decision);
  note_factor(importance.factors, "novel", factors.novel);
  note_factor(importance.factors, "evergreen", factors.evergreen);
  note_factor(importance.factors, "redundant", factors.redundant);
  note_factor(importance.factors, "sustained", factors.sustained);
  note_factor(importance.factors, "chore", factors.chore);
  return with_usage(importance, factors.uses, factors.read_in_depth);
}

Importance with_usage(Importance importance, std::int64_t uses, bool read_in_depth) {
  Json& factors = importance.factors;
  const int before = usage_points(factors["uses"].integer(), factors["read_in_depth"].boolean());
  importance.score = score_of({{static_cast<double>(importance.score - before + usage_points(uses, read_in_depth))}});
  factors.erase("uses");
  if (uses > 0) factors.set("uses", uses);
  note_factor(factors, "read_in_depth", read_in_depth);
  return importance;
}

ImportanceFactors factors_of(const Importance& importance) {
  const Json& factors = importance.factors;
  return {.uses = factors["uses"].integer(),
          .read_in_depth = factors["read_in_depth"].boolean(),
          .measurements = factors["measurements"].boolean(),
          .root_cause = factors["root_cause"].boolean(),
          .named_decision = factors["named_decision"].boolean(),
          .novel = factors["novel"].boolean(),
          .evergreen = factors["evergreen"].boolean(),
          .redundant = factors["redundant"].boolean(),
          .sustained = factors["sustained"].boolean(),
          .chore = factors["chore"].boolean()};
}

bool is_rated_by_rubric(const Entry& entry) {
  return entry.is_by_rules() || rate_importance(factors_of(entry.importance)).score == entry.importance.score;
}

}  // namespace cm::index
