#include "stages/dream/reading/model_run.h"

#include <algorithm>

#include "base/unicode.h"
#include "index/privacy.h"
#include "stages/dream/reading/answer.h"
#include "stages/model/model.h"
#include "stages/model/prompts.h"

namespace cm::reading {
namespace {

// Short of a day, so that a nightly run that starts a little early is not passed over.
constexpr Time between_unattended_runs = 20 * one_hour;
constexpr Time agent_stays_at_work = one_hour;
constexpr std::int64_t smallest_batch = 200;  // tokens
// Enough halvings to single out one conversation of hundreds. More mean that the fault lies elsewhere.
constexpr int most_refusals_in_a_row = 10;
constexpr int most_nonsense_in_a_row = 2;
// A reply's usual size, for the estimate, and the room that it is given.
constexpr std::int64_t read_for_one_written = 5;
constexpr std::int64_t least_reply = 2000;

std::string asked_state(index::RowId project) {
  return fmt::format("model_asked:{}", project);
}

std::string agent_state(index::RowId project) {
  return fmt::format("agent_at_work:{}", project);
}

bool was_within(index::Database& db, const std::string& state, Time span) {
  const Time age = now() - index::load_state(db, state).integer();
  return age >= 0 && age < span;
}

class ModelRun {
 public:
  ModelRun(index::Store& store, const std::function<bool(std::string_view)>& go_on) : store_(store), go_on_(go_on) {
    report_.model = model_.label();
    report_.is_estimate = store.access() == index::Access::rehearse;
  }

  ModelReport run(const ModelWork& work) {
    std::int64_t most_sources = work.most_sources;
    for (const index::RowId project : projects_open_to_models(store_, work.project)) {
      Backlog backlog(store_.db(), project, most_sources);
      for (const auto& stretch : backlog.hollow())
        index::save_model_progress(store_.db(), {stretch.source.id, stretch.ends_at});
      report_.waiting += backlog.left_out();
      most_sources -= std::ssize(backlog.waiting());
      if (!backlog.empty() && work.is_unattended &&
          was_within(store_.db(), asked_state(project), between_unattended_runs)) {
        report_.problem = "it was asked today already; `cm dream` asks now";
      } else {
        while (!backlog.empty() && !stopped_) read(backlog.take(batch_tokens_), backlog);
      }
      for (const auto& stretch : backlog.waiting()) leave_waiting(stretch, 0);
    }
    report_.calls += model_.spent().calls;
    report_.tokens += model_.spent().tokens();
    return std::move(report_);
  }

 private:
  void read(Batch batch, Backlog& backlog) {
    const std::int64_t later = std::ssize(backlog.waiting());
    stopped_ = stopped_ || !go_on_(fmt::format("{} is reading {}{}; this can take a few minutes", report_.model,
                                               count_of(std::ssize(batch), "conversation"),
                                               later == 0 ? "" : fmt::format(", with {} to follow", later)));
    if (stopped_) return backlog.put_back(std::move(batch));
    try {
      ask_about(batch);
      failures_in_a_row_ = 0;
      for (const auto& stretch : batch) report_.sources += stretch.ends_at == stretch.source.dreamt_to ? 1 : 0;
    } catch (const model::ModelFailure& failure) {
      recover(failure, std::move(batch), backlog);
    }
  }

  void ask_about(const Batch& batch) {
    const Request request = request_for(store_, batch, batch_tokens_);
    const model::Prompt prompt{model::prompt_text("extract"),
                               request.material + "\nThat is all. Answer with the JSON object.\n", answer_schema(),
                               least_reply + tokens_of(batch)};
    if (report_.is_estimate) {
      const std::int64_t sent = estimate_tokens(prompt.whole());
      if (const std::string why = model::why_capped(store_, sent, {report_.calls, report_.tokens}); !why.empty()) {
        throw model::ModelFailure(model::Trouble::capped, why);
      }
      ++report_.calls;
      report_.tokens += sent + tokens_of(batch) / read_for_one_written;
      return;
    }
    index::save_state(store_.db(), asked_state(request.ticket.project), now());
    const Json answer = model_.ask(prompt, usable_answer);
    report_.refused += std::ssize(store_answer(store_, request.ticket, answer, model_.label()).refused);
  }

  // A request that is refused or answered with nonsense is halved, which singles out the conversation at fault.
  void recover(const model::ModelFailure& failure, Batch batch, Backlog& backlog) {
    using model::Trouble;
    const Trouble trouble = failure.trouble;
    if (trouble == Trouble::too_long && batch_tokens_ > smallest_batch) {
      batch_tokens_ = std::max(smallest_batch, std::min(batch_tokens_, tokens_of(batch)) / 2);
      return backlog.put_back(std::move(batch));
    }
    const bool is_this_batch =
        trouble == Trouble::refused || trouble == Trouble::nonsense || trouble == Trouble::too_long;
    const int most = trouble == Trouble::refused ? most_refusals_in_a_row : most_nonsense_in_a_row;
    stopped_ = !is_this_batch || ++failures_in_a_row_ >= most;
    if (!stopped_ && batch.size() > 1) {
      const auto middle = batch.begin() + std::ssize(batch) / 2;
      read({batch.begin(), middle}, backlog);
      return read({middle, batch.end()}, backlog);
    }
    report_.problem = failure.what();
    const bool is_at_fault = trouble == Trouble::refused && batch.size() == 1;
    for (const auto& stretch : batch) {
      backlog.drop(stretch.source.id);
      leave_waiting(stretch, is_at_fault ? most_failures / 2 : is_this_batch ? 1 : 0);
    }
  }

  void leave_waiting(const Stretch& stretch, int failures) {
    index::ModelProgress progress = index::model_progress(store_.db(), stretch.source.id);
    progress.problem = report_.problem;
    progress.failures += failures;
    index::save_model_progress(store_.db(), progress);
    ++report_.waiting;
  }

  index::Store& store_;
  const std::function<bool(std::string_view)>& go_on_;
  model::Model model_{store_};
  std::int64_t batch_tokens_ = store_.settings.integer("model.batch_tokens");
  ModelReport report_;
  int failures_in_a_row_ = 0;
  bool stopped_ = false;
};

}  // namespace

void choose_model(index::Store& store, std::string_view choice) {
  model::ModelChoice::parse(choice, store.settings);
  store.settings.override_with("model.backend", choice);
}

std::vector<index::RowId> projects_open_to_models(index::Store& store, std::optional<index::RowId> project) {
  std::vector<index::RowId> projects;
  for (const auto& location : index::enrolled_locations(store.db())) {
    const index::RowId id = location.project.id;
    if (project.value_or(id) != id || std::ranges::count(projects, id) > 0) continue;
    try {
      if (!index::is_excluded(store, location)) projects.push_back(id);
    } catch (const Error& error) {
      // Settings that cannot be read may be the ones that exclude it.
      warn(error.what());
    }
  }
  return projects;
}

void note_agent_at_work(index::Database& db, index::RowId project) {
  index::save_state(db, agent_state(project), now());
}

std::vector<index::Source> sources_due_for_model(index::Store& store, std::optional<index::RowId> project) {
  index::Database& db = store.db();
  std::vector<index::Source> due;
  const bool can_ask = model::Model(store).is_chosen() && model::why_capped(store, 0).empty();
  for (const index::RowId open : projects_open_to_models(store, project)) {
    const bool has_agent = was_within(db, agent_state(open), agent_stays_at_work);
    if (!can_ask && !has_agent) continue;
    for (const auto& id : index::sources_unread_by_model(db, open)) {
      const index::ModelProgress progress = index::model_progress(db, id);
      const auto source = (has_agent ? progress.failures < most_failures : progress.problem.empty())
                              ? index::find_source(db, id)
                              : std::nullopt;
      if (source) due.push_back(*source);
    }
  }
  return due;
}

ModelReport dream_with_model(index::Store& store, const ModelWork& work,
                             const std::function<bool(std::string_view)>& go_on) {
  if (!model::Model(store).is_chosen()) return {};
  return ModelRun(store, go_on).run(work);
}

}  // namespace cm::reading
