#include "stages/review/effects.h"

#include <fmt/format.h>

#include <algorithm>

#include "index/record_json.h"
#include "index/usage.h"
#include "stages/review/remedies.h"

namespace cm::review {
namespace {

Tally tally_of(const Lapses& lapses, std::int64_t conversations) {
  return {conversations, std::ssize(lapses.repeats), std::ssize(lapses.breaches)};
}

std::optional<Effect> effect_of_remedy(index::Store& store, const RuleRecord& record, const Replay& replay) {
  Effect effect{.rule = record.rule};
  for (const auto& check : record.rule.enforced) {
    effect.step = name_of(RemedyKind::check);
    effect.time = std::max(effect.time, check.added);
    if (check.kind == index::CheckKind::flag_edit) continue;
    effect.stopped += index::usage_of(store.db(), check.id).hits + index::unabsorbed_uses(store.places.data, check.id);
  }
  effect.before = tally_until(record, replay, effect.time);
  for (const auto& answer : record.answers) {
    const auto kind = from_name<RemedyKind>(answer.choice);
    if (kind && kind != RemedyKind::check && answer.time > effect.time)
      std::tie(effect.step, effect.time, effect.before) = std::tie(answer.choice, answer.time, answer.before);
  }
  if (effect.step.empty()) return std::nullopt;
  const auto has_it = [&](const index::Source& one) { return record.rule.reaches(one) && one.ended >= effect.time; };
  effect.after = tally_of(between(record.loaded, effect.time), std::ranges::count_if(replay.conversations(), has_it));
  return effect;
}

std::optional<Effect> effect_of_publishing(const RuleRecord& record, const Replay& replay) {
  const auto after =
      std::ranges::count_if(replay.conversations(), [&](const auto& one) { return record.rule.reaches(one); });
  const bool had_lapses =
      !record.loaded.empty() || record.unloaded.repeats.size() > 1 || !record.unloaded.breaches.empty();
  if (!record.rule.memory || after == 0 || !had_lapses) return std::nullopt;
  return Effect{record.rule, "published", record.rule.since,
                tally_of(record.unloaded, std::ssize(replay.conversations()) - after), tally_of(record.loaded, after)};
}

std::string describe(const Tally& tally) {
  return fmt::format("{} and {} {} in {}", count_of(tally.repeats, "repeat"), tally.breaches,
                     tally.breaches == 1 ? "breach" : "breaches", count_of(tally.conversations, "conversation"));
}

}  // namespace

std::vector<Effect> effects_of_rules(index::Store& store, std::optional<index::RowId> project) {
  std::vector<Effect> effects;
  gate::LazyReader reader(store.db());
  for (const auto& location : locations_of(store.db(), project)) {
    Replay replay(store.db(), location.project.id);
    for (const auto& record : records_of(store, reader, location, replay)) {
      std::optional<Effect> effect = effect_of_remedy(store, record, replay);
      if (!effect) effect = effect_of_publishing(record, replay);
      if (effect) effects.push_back(std::move(*effect));
    }
  }
  std::ranges::stable_sort(effects, std::greater(), [](const Effect& effect) {
    return std::tuple(effect.after.repeats + effect.after.breaches, effect.stopped, effect.time);
  });
  return effects;
}

std::string describe(const Effect& effect) {
  const std::string step = effect.step == "check"  ? "Checked"
                           : effect.step == "word" ? "Reworded"
                           : effect.step == "move" ? "Moved"
                                                   : "Published";
  return fmt::format("{}{}. Before: {}. After: {}{}.", step, effect.time == 0 ? "" : " " + format_date(effect.time),
                     describe(effect.before), describe(effect.after),
                     effect.rule.enforced.empty() ? "" : "; stopped " + count_of(effect.stopped, "time"));
}

Json to_json(const Effect& effect) {
  const LoadedRule& rule = effect.rule;
  return Json::object({{"run", Json()},
                       {"time", index::time_json(effect.time)},
                       {"command", ""},
                       {"what", "measured"},
                       {"id", rule.memory ? rule.memory->id : rule.id},
                       {"key", rule.memory ? rule.memory->key : ""},
                       {"value", rule.text},
                       {"status", name_of(index::Status::active)},
                       {"reason", describe(effect)},
                       {"step", effect.step},
                       {"before", to_json(effect.before)},
                       {"after", to_json(effect.after)},
                       {"stopped", effect.stopped}});
}

}  // namespace cm::review
