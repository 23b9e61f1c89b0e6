#include "stages/dream/reading/cascade.h"

#include <algorithm>

#include "base/unicode.h"
#include "index/entries.h"
#include "index/privacy.h"
#include "index/sources.h"
#include "stages/dream/reading/background.h"
#include "stages/dream/reading/judged_entry.h"
#include "stages/dream/reading/questions.h"
#include "stages/model/model.h"

namespace cm::reading {
namespace {

constexpr int most_nonsense_in_a_row = 2;
constexpr std::int64_t smallest_batch = 500;  // tokens
// For the estimate: an entry for each source, and memories in proportion to what is read.
constexpr std::int64_t tokens_of_an_entry = 100;
constexpr std::int64_t tokens_read_for_one_written = 6;

Strings sources_in(const Batch& batch) {
  Strings ids;
  for (const auto& stretch : batch) ids.push_back(stretch.source.id);
  return ids;
}

class Cascade {
 public:
  Cascade(index::Store& store, dream::EntryWriter& writer, const std::function<bool(std::string_view)>& go_on)
      : store_(store), writer_(writer), go_on_(go_on) {
    report_.model = model_.label();
    report_.is_estimate = store.access() == index::Access::rehearse;
  }

  CascadeReport run(const std::vector<index::RowId>& projects, std::int64_t most_sources) {
    for (const index::RowId project : projects) {
      Backlog backlog(store_.db(), project);
      for (const auto& stretch : backlog.hollow()) mark_read(stretch);
      report_.waiting += backlog.keep_first(most_sources);
      most_sources -= std::ssize(backlog.waiting());
      while (!backlog.empty() && !stopped_) read_next(backlog);
      for (const auto& stretch : backlog.waiting()) leave_waiting(stretch, report_.problem, false);
    }
    report_.calls += model_.spent().calls + triage_.spent().calls;
    report_.tokens += model_.spent().tokens() + triage_.spent().tokens();
    return std::move(report_);
  }

 private:
  void read_next(Backlog& backlog) {
    const auto left = static_cast<std::int64_t>(backlog.waiting().size());
    stopped_ = !go_on_(fmt::format("{} is reading: {} to go", report_.model, count_of(left, "source")));
    if (stopped_) return;
    Batch batch = backlog.take(batch_tokens_);
    try {
      if (report_.is_estimate) return estimate(batch);
      const Batch picked = triaged(batch);
      store_answers(picked, ask(picked), backlog);
      nonsense_in_a_row_ = 0;
    } catch (const model::ModelFailure& failure) {
      recover(failure, std::move(batch), backlog);
    }
  }

  void recover(const model::ModelFailure& failure, Batch batch, Backlog& backlog) {
    const std::int64_t tokens = estimate_tokens(render_batch(batch));
    const bool can_shrink = tokens > smallest_batch && (batch.size() > 1 || batch.front().exchanges.size() > 1);
    if (failure.trouble == model::Trouble::too_long && can_shrink) {
      batch_tokens_ = std::min(batch_tokens_, tokens) / 2;
      return backlog.put_back(std::move(batch));
    }
    report_.problem = failure.what();
    const bool is_this_batch =
        failure.trouble == model::Trouble::nonsense || failure.trouble == model::Trouble::too_long;
    stopped_ = !is_this_batch || ++nonsense_in_a_row_ >= most_nonsense_in_a_row;
    for (const auto& stretch : batch) {
      backlog.drop(stretch.source.id);
      leave_waiting(stretch, report_.problem, is_this_batch);
    }
  }

  model::Prompt prompt_for(const Batch& batch) {
    std::vector<Exchange> all;
    for (const auto& stretch : batch) all.insert(all.end(), stretch.exchanges.begin(), stretch.exchanges.end());
    return extraction_prompt(batch,
                             render_background(store_, writer_, batch.front().source.project, all, batch_tokens_ / 8));
  }

  // An upper bound where there is a triage model, whose picks cannot be known without asking it.
  void estimate(const Batch& batch) {
    const std::int64_t read = estimate_tokens(prompt_for(batch).whole());
    if (const std::string why = model::why_capped(store_, read, {report_.calls, report_.tokens}); !why.empty()) {
      throw model::ModelFailure(model::Trouble::capped, why);
    }
    report_.calls += triage_.is_chosen() ? 2 : 1;
    report_.tokens += read + read / tokens_read_for_one_written + tokens_of_an_entry * std::ssize(batch);
    if (triage_.is_chosen()) report_.tokens += estimate_tokens(triage_prompt(batch).whole());
    for (const auto& stretch : batch) report_.sources += stretch.ends_at == stretch.source.dreamt_to ? 1 : 0;
  }

  Batch triaged(const Batch& batch) {
    if (!triage_.is_chosen() || triage_failed_) return batch;
    const model::Prompt prompt = triage_prompt(batch);
    try {
      const auto known = triage_.recall(prompt.whole());
      const Json picked = known ? *known : triage_.ask(prompt, picked_turns);
      triage_.keep(prompt.whole(), picked, sources_in(batch));
      return keep_picked(batch, picked);
    } catch (const model::ModelFailure& failure) {
      if (failure.trouble == model::Trouble::capped) throw;
      warn(fmt::format("{} could not triage, so {} reads every turn: {}", triage_.label(), model_.label(),
                       failure.what()));
      triage_failed_ = true;
      return batch;
    }
  }

  // The background is not part of the question: it changes as soon as the answer is stored.
  Json ask(const Batch& batch) {
    if (render_batch(batch).empty()) return Json::array();
    const model::Prompt prompt = prompt_for(batch);
    const std::string question = prompt.instructions + render_batch(batch);
    if (auto known = model_.recall(question)) return *known;
    const Json entries = model_.ask(prompt, [&](const Json& reply) { return usable_entries(reply, batch); });
    model_.keep(question, entries, sources_in(batch));
    return entries;
  }

  void store_answers(const Batch& batch, const Json& entries, Backlog& backlog) {
    index::Transaction transaction(store_.db());
    for (const auto& stretch : batch) {
      bool answered = stretch.exchanges.empty();
      for (const auto& entry : entries.items()) {
        if (entry["source"].text() != stretch.source.id) continue;
        store_entry(stretch, entry);
        answered = true;
      }
      if (answered) {
        mark_read(stretch);
        report_.sources += stretch.ends_at == stretch.source.dreamt_to ? 1 : 0;
      } else {
        report_.problem = "the reply had no entry for it";
        backlog.drop(stretch.source.id);
        leave_waiting(stretch, report_.problem, true);
      }
    }
    transaction.commit();
  }

  void store_entry(const Stretch& stretch, const Json& json) {
    const index::Source& source = stretch.source;
    const std::vector<index::Turn> turns = index::turns_of(store_.db(), source.id);
    EntryInput input = read_entry_input(json);
    input.entry.author = model_.label();
    const std::int64_t refused = json["malformed"].integer() +
                                 std::ssize(ground_entry(store_, writer_.vocabulary(), source, turns, input.entry));
    report_.refused += refused;

    mark_read(stretch);
    const index::Entry base = index::find_entry(store_.db(), source.id).value_or(index::Entry());
    const std::vector<gate::Admitted> admitted = write_judged_entry(store_, writer_, source, std::move(input), base);
    report_.admitted.insert(report_.admitted.end(), admitted.begin(), admitted.end());
  }

  void mark_read(const Stretch& stretch) {
    index::save_model_progress(store_.db(), {stretch.source.id, stretch.ends_at});
  }

  void leave_waiting(const Stretch& stretch, const std::string& problem, bool is_its_failure) {
    index::ModelProgress progress = index::model_progress(store_.db(), stretch.source.id);
    progress.problem = problem;
    progress.failures += is_its_failure ? 1 : 0;
    index::save_model_progress(store_.db(), progress);
    ++report_.waiting;
  }

  index::Store& store_;
  dream::EntryWriter& writer_;
  const std::function<bool(std::string_view)>& go_on_;
  model::Model model_{store_, "model.backend"};
  model::Model triage_{store_, "model.triage"};
  std::int64_t batch_tokens_ = store_.settings.integer("model.batch_tokens");
  CascadeReport report_;
  int nonsense_in_a_row_ = 0;
  bool triage_failed_ = false;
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

std::vector<index::Source> sources_due_for_model(index::Store& store, std::optional<index::RowId> project) {
  std::vector<index::Source> due;
  if (!model::Model(store, "model.backend").is_chosen() || !model::why_capped(store, 0).empty()) return due;
  for (const index::RowId open : projects_open_to_models(store, project)) {
    for (const auto& id : index::sources_unread_by_model(store.db(), open)) {
      if (index::model_progress(store.db(), id).problem.empty()) due.push_back(*index::find_source(store.db(), id));
    }
  }
  return due;
}

CascadeReport dream_with_model(index::Store& store, dream::EntryWriter& writer, std::optional<index::RowId> project,
                               std::int64_t most_sources, const std::function<bool(std::string_view)>& go_on) {
  if (!model::Model(store, "model.backend").is_chosen()) return {};
  return Cascade(store, writer, go_on).run(projects_open_to_models(store, project), most_sources);
}

}  // namespace cm::reading
