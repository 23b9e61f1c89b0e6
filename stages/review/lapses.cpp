#include "stages/review/lapses.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "index/memories.h"
#include "stages/review/repeats.h"

namespace cm::review {
namespace {

RowAnswer answer_in(const index::Decision& decision) {
  const Json noted = Json::try_parse(decision.detail).value_or(Json());
  return {noted["choice"].text(),
          {noted["conversations"].integer(), noted["repeats"].integer(), noted["breaches"].integer()},
          decision.time};
}

}  // namespace

std::int64_t Lapses::conversations() const {
  std::set<std::string_view> sources;
  for (const auto* list : {&repeats, &breaches}) {
    for (const auto& lapse : *list) sources.insert(lapse.source);
  }
  return std::ssize(sources);
}

std::string describe(const Lapses& lapses) {
  Strings parts;
  if (!lapses.repeats.empty()) parts.push_back("said again " + count_of(std::ssize(lapses.repeats), "time"));
  if (!lapses.breaches.empty()) parts.push_back("broken " + count_of(std::ssize(lapses.breaches), "time"));
  return fmt::format("{} in {}", join(parts, " and "), count_of(lapses.conversations(), "conversation"));
}

Json to_json(const Tally& tally) {
  return Json::object(
      {{"conversations", tally.conversations}, {"repeats", tally.repeats}, {"breaches", tally.breaches}});
}

void note_answer(index::Database& db, const std::string& rule, std::string_view choice, const Tally& before) {
  index::add_decision(db, {rule, index::Deed::dismiss, now(), to_json(before).set("choice", choice).dump()});
}

Tally tally_until(const RuleRecord& record, const Replay& replay, Time until) {
  const Lapses lapses = between(record.loaded, 0, until);
  const auto had_it = [&](const index::Source& one) { return record.rule.reaches(one) && one.started < until; };
  return {std::ranges::count_if(replay.conversations(), had_it), std::ssize(lapses.repeats),
          std::ssize(lapses.breaches)};
}

std::vector<RuleRecord> records_of(index::Store& store, gate::LazyReader& reader, const index::Location& location,
                                   Replay& replay) {
  index::Database& db = store.db();
  if (replay.conversations().empty()) return {};
  std::vector<LoadedRule> rules = loaded_rules(store, location);
  const std::vector<std::vector<index::Evidence>> repeats = repeats_of(db, reader, location.project.id, rules);
  publish::LineDates dates(db, location.project.id);
  std::vector<RuleRecord> records;
  for (size_t at = 0; at < rules.size(); ++at) {
    RuleRecord record{.rule = std::move(rules[at])};
    LoadedRule& rule = record.rule;
    for (const auto& decision : index::decisions_of(db, rule.id)) record.answers.push_back(answer_in(decision));
    const std::vector<Firing> firings = replay.firings_of(rule.enforced.empty() ? rule.possible : rule.enforced);
    if (repeats[at].empty() && firings.empty() && record.answers.empty() && rule.enforced.empty()) continue;
    if (!rule.memory && !rule.line.file.empty()) rule.since = dates.since(rule.line);
    const auto add = [&](const index::Evidence& lapse, std::vector<index::Evidence> Lapses::* list) {
      if (const index::Source* conversation = replay.conversation_of(lapse.source))
        ((rule.reaches(*conversation) ? record.loaded : record.unloaded).*list).push_back(lapse);
    };
    for (const auto& repeat : repeats[at]) add(repeat, &Lapses::repeats);
    for (const auto& firing : firings) {
      if (firing.is_breach) add(firing.act, &Lapses::breaches);
    }
    records.push_back(std::move(record));
  }
  return records;
}

Lapses between(const Lapses& lapses, Time from, Time until) {
  Lapses kept = lapses;
  for (auto* list : {&kept.repeats, &kept.breaches})
    std::erase_if(*list, [&](const index::Evidence& lapse) { return lapse.time < from || lapse.time >= until; });
  return kept;
}

std::vector<index::Location> locations_of(index::Database& db, std::optional<index::RowId> project) {
  std::vector<index::Location> locations = index::working_locations(db);
  std::erase_if(locations, [&](const index::Location& location) {
    return (project && location.project.id != *project) || !is_folder(location.checkout);
  });
  return locations;
}

}  // namespace cm::review
