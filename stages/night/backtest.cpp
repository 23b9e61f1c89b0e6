#include "stages/night/backtest.h"

#include <algorithm>

#include "base/error.h"
#include "index/purge.h"
#include "index/record_json.h"
#include "stages/night/friction.h"
#include "stages/read/read.h"
#include "stages/read/second_thoughts.h"

namespace cm::night {
namespace {

using Progress = std::function<void(std::string_view)>;

// Into the copy, which also holds the sources that the agents have since deleted. Says where it looked.
std::string read_history(index::Store& store, const std::optional<index::Location>& selection,
                         const Progress& on_progress) {
  index::purge_excluded(store);
  read::Survey survey = read::survey_sources(store, selection, 0);
  std::erase_if(survey.pending,
                [](const read::PendingSource& pending) { return pending.source.kind == index::note_kind; });
  size_t done = 0;
  read::read_sources(store, survey.pending, [&](const read::ReadResult& result) {
    if (!result.source.error.empty()) warn(result.source.error);
    if (on_progress) on_progress(fmt::format("Reading: {} of {} sources", ++done, survey.pending.size()));
    return true;
  });
  for (const auto& project : index::all_projects(store.db())) read::weed_out_repeats(store.db(), project.id);
  return read::nothing_found_message(survey);
}

Json to_json(const Friction& friction) {
  return Json::object({{"conversations", friction.conversations},
                       {"corrections", friction.corrections},
                       {"failures", friction.failures}});
}

}  // namespace

int Backtest::mean_block_tokens() const {
  return conversations_with_block == 0 ? 0 : static_cast<int>(total_tokens / conversations_with_block);
}

Backtest backtest(const std::optional<Path>& folder, const Progress& on_progress) {
  index::Store store(index::Access::rehearse);
  store.settings.override_with("memory.require_review", false);
  const auto selection = folder ? std::optional(index::ProjectFinder(store).locate(*folder)) : std::nullopt;
  const std::string where_we_looked = read_history(store, selection, on_progress);

  Backtest result;
  const index::Vocabulary vocabulary(store.db());
  // Found again, since reading may have merged the project with another.
  const auto projects =
      folder ? std::vector{index::ProjectFinder(store).locate(*folder).project} : index::all_projects(store.db());
  for (const auto& project : projects) {
    if (on_progress) on_progress(fmt::format("Replaying {}", project.root.string()));
    add_friction(store.db(), vocabulary, project, replay_project(store, vocabulary, project), result);
  }
  if (result.conversations == 0) result.nothing_found = where_we_looked;
  std::ranges::stable_sort(result.repeats, {}, [](const Repeat& repeat) { return repeat.again.time; });
  std::ranges::stable_sort(result.rules, std::greater<>(), [](const RuleRecord& rule) {
    return std::tuple(rule.after.corrections + rule.after.failures, -rule.published);
  });
  return result;
}

Json to_json(const Repeat& repeat) {
  return Json::object({{"kind", "repeat"},
                       {"project", repeat.project.native()},
                       {"id", repeat.id},
                       {"value", repeat.value},
                       {"first", to_json(repeat.first)},
                       {"again", to_json(repeat.again)},
                       {"correction", repeat.is_correction},
                       {"block_tokens", repeat.block_tokens}});
}

Json to_json(const RuleRecord& rule) {
  return Json::object({{"kind", "rule"},
                       {"project", rule.project.native()},
                       {"id", rule.id},
                       {"key", rule.key},
                       {"value", rule.value},
                       {"published", format_time(rule.published)},
                       {"tokens", rule.tokens},
                       {"before", to_json(rule.before)},
                       {"after", to_json(rule.after)}});
}

Json summary_json(const Backtest& result) {
  return Json::object({{"kind", "summary"},
                       {"projects", result.projects},
                       {"conversations", result.conversations},
                       {"conversations_with_block", result.conversations_with_block},
                       {"turns", result.turns},
                       {"rules", result.rules.size()},
                       {"repeats", result.repeats.size()},
                       {"already_written", result.already_written},
                       {"mean_block_tokens", result.mean_block_tokens()},
                       {"total_tokens", result.total_tokens},
                       {"nothing_found", index::text_or_null(result.nothing_found)}});
}

Json to_json(const Backtest& result) {
  return summary_json(result).set("repeats", Json::array_of(result.repeats)).set("rules", Json::array_of(result.rules));
}

}  // namespace cm::night
