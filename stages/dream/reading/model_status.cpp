// What people are told of the model's work.
#include <map>

#include "index/model_ledger.h"
#include "index/record_json.h"
#include "stages/dream/reading/model_run.h"
#include "stages/model/model.h"

namespace cm::reading {
namespace {

constexpr Time reported_days = 30;

Json spending_json(const index::Spending& spent) {
  return Json::object({{"calls", spent.calls},
                       {"tokens", spent.tokens()},
                       {"input_tokens", spent.input_tokens},
                       {"output_tokens", spent.output_tokens},
                       {"cost_usd", spent.cost_usd}});
}

std::string waiting_line(std::int64_t sources, std::string_view why) {
  return fmt::format("{} {} for the model: {}", count_of(sources, "source"), sources == 1 ? "waits" : "wait",
                     why.empty() ? "the next `cm dream` goes on" : why);
}

}  // namespace

Strings describe(const ModelReport& report) {
  Strings lines;
  if (report.is_estimate && report.calls > 0) {
    lines.push_back(fmt::format("{} would read {}: about {} in {}. Nothing was sent, so its memories are not shown.",
                                report.model, count_of(report.sources, "source"), count_of(report.tokens, "token"),
                                count_of(report.calls, "call")));
  } else if (report.calls > 0 || report.sources > 0) {
    lines.push_back(fmt::format("{} read {}: {} in {}.", report.model, count_of(report.sources, "source"),
                                count_of(report.tokens, "token"), count_of(report.calls, "call")));
  }
  if (report.refused > 0) {
    lines.push_back(fmt::format("Refused {} of the model's: malformed, or with a quote that nobody typed.",
                                count_of(report.refused, "memory")));
  }
  if (report.waiting > 0) lines.push_back(waiting_line(report.waiting, report.problem));
  return lines;
}

Json to_json(const ModelReport& report) {
  return Json::object({{"backend", index::text_or_null(report.model)},
                       {"estimate", report.is_estimate},
                       {"sources", report.sources},
                       {"calls", report.calls},
                       {"tokens", report.tokens},
                       {"refused", report.refused},
                       {"waiting", report.waiting},
                       {"problem", index::text_or_null(report.problem)}});
}

ModelStatus model_status(index::Store& store, std::optional<index::RowId> project) {
  index::Database& db = store.db();
  const model::Model model(store);
  const index::Spending today = model::spent_today(store);
  const index::Spending month = index::spending_since(db, now() - reported_days * one_day);
  const std::int64_t most_calls = store.settings.integer("model.daily_calls");
  const std::int64_t most_tokens = store.settings.integer("model.daily_tokens");
  ModelStatus status{.lines = {model.is_chosen() ? model.label() : "none: the rules dream alone"}};
  if (model.is_chosen() || month.calls > 0) {
    status.lines.push_back(fmt::format(
        "Spent today: {} of {} calls, {} of {} tokens. In {} days: {}, {}{}", today.calls, most_calls, today.tokens(),
        most_tokens, reported_days, count_of(month.calls, "call"), count_of(month.tokens(), "token"),
        month.cost_usd > 0 ? fmt::format(", ${:.2f} at list price", month.cost_usd) : ""));
  }
  // With no model in the settings, only a failed --model run leaves a source waiting.
  std::map<std::string, std::int64_t> reasons;
  for (const index::RowId id : projects_open_to_models(store, project)) {
    for (const auto& source : index::sources_unread_by_model(db, id)) {
      const std::string problem = index::model_progress(db, source).problem;
      if (model.is_chosen() || !problem.empty()) ++reasons[problem];
    }
  }
  std::int64_t waiting = 0;
  Json problems = Json::array();
  for (const auto& [why, sources] : reasons) {
    waiting += sources;
    status.lines.push_back(waiting_line(sources, why));
    if (!why.empty()) problems.push(Json::object({{"sources", sources}, {"problem", why}}));
  }
  status.json = Json::object({{"backend", model.is_chosen() ? Json(model.label()) : Json()},
                              {"today", spending_json(today)},
                              {"last_30_days", spending_json(month)},
                              {"daily_calls", most_calls},
                              {"daily_tokens", most_tokens},
                              {"waiting", waiting},
                              {"problems", problems}});
  return status;
}

}  // namespace cm::reading
