#include "tools/maintain/doctor.h"

#include <algorithm>

#include "base/error.h"
#include "base/process.h"
#include "index/backups.h"
#include "index/embeddings/encoder.h"
#include "index/embeddings/runtime.h"
#include "index/privacy.h"
#include "index/projects.h"
#include "stages/dream/reading/model_run.h"
#include "stages/model/backend.h"
#include "stages/night/night.h"
#include "stages/publish/publish.h"
#include "stages/publish/target.h"
#include "stages/read/read.h"
#include "text/block.h"
#include "tools/hook/delivery.h"
#include "tools/hook/traces.h"
#include "tools/maintain/repair.h"
#include "tools/setup/agents.h"

namespace cm::maintain {
namespace {

// A check that throws has found its problem, and must not keep the others from running.
template <typename Check>
bool attempt(Diagnoses& diagnoses, const std::string& name, std::string fix, Check check) {
  try {
    check();
    return true;
  } catch (const std::exception& error) {
    diagnoses.push_back({name, Health::problem, error.what(), std::move(fix)});
    return false;
  }
}

void check_store(Diagnoses& diagnoses, const Places& places) {
  const auto stamp = stamp_of(places.store_file());
  if (!stamp) return diagnoses.push_back({"store", Health::note, "there is none yet", "run `cm dream` in a project"});
  diagnoses.push_back(
      {"store", Health::ok,
       fmt::format("{} is sound, {:.1f} MB", places.store_file().string(), static_cast<double>(stamp->size) / 1e6)});
  if ((fs::status(places.data).permissions() & (fs::perms::group_all | fs::perms::others_all)) != fs::perms::none) {
    diagnoses.push_back({"store", Health::problem, "other users can enter its folder",
                         "chmod 700 " + shell_quote(places.data.native())});
  }
}

void check_backups(Diagnoses& diagnoses, index::Store& store) {
  const std::vector<Path> backups = index::full_backups(store.places);
  if (store.settings.integer("retention.backups") == 0) {
    diagnoses.push_back({"backups", Health::note, "they are turned off", "cm config unset retention.backups"});
  } else if (backups.empty()) {
    diagnoses.push_back({"backups", Health::note, "there is none yet", "the next `cm dream` makes one"});
  } else {
    diagnoses.push_back(
        {"backups", Health::ok, fmt::format("{} kept; the newest is {}", backups.size(), backups.front().string())});
  }
}

void check_sources(Diagnoses& diagnoses, index::Store& store) {
  const read::Survey survey = read::survey_sources(store, std::nullopt, 0);
  if (survey.files_found == 0) {
    Strings variables;
    for (const agents::Agent& agent : agents::all_agents()) {
      if (agent.home_variable != nullptr) variables.emplace_back(agent.home_variable);
    }
    return diagnoses.push_back({"transcripts", Health::note, read::nothing_found_message(survey),
                                "set " + join(variables, " or ") + " if your agent keeps them elsewhere"});
  }
  const Time dreamt = night::last_dream_time(store.places);
  diagnoses.push_back({"transcripts", Health::ok,
                       fmt::format("{} found, {} to read; last dream: {}", survey.files_found, survey.pending.size(),
                                   dreamt == 0 ? "never" : format_time(dreamt))});
  for (const auto& pending : survey.pending) {
    if (pending.state != read::SourceState::failed) continue;
    diagnoses.push_back(
        {"transcripts", Health::problem, pending.source.error, "mend or remove that file, then run `cm dream --all`"});
  }
}

// Whether each agent in use gets each published line once, from a file or else from its hook.
void check_reach(Diagnoses& diagnoses, index::Store& store, const index::Location& location) {
  for (const agents::Agent* agent : agents::agents_in_use(store.db(), location.project.id)) {
    const hook::Delivery delivery(store.db(), location.project.id, *agent, agents::launch_in(store, location));
    const std::string where = fmt::format("in {}, {}", location.checkout.string(), agent->title);
    const auto missing = std::ssize(delivery.missing(now()));
    if (missing > 0 && !agents::is_hooked(store.places, *agent)) {
      const bool can_be_wired = agent->settings_files != nullptr;
      diagnoses.push_back({"reach", can_be_wired ? Health::problem : Health::note,
                           fmt::format("{} does not get {}", where, count_of(missing, "published line")),
                           can_be_wired ? fmt::format("cm install --agent {}", agent->name)
                                        : "it has no hooks; `cm context` shows the files that it loads"});
    }
    Strings names;
    for (const Path& file : delivery.repeating_files()) names.push_back(file.lexically_relative(location.checkout));
    if (names.empty()) continue;
    diagnoses.push_back({"reach", Health::note,
                         fmt::format("{} gets lines twice, from {}", where, join(names, " and ")),
                         "run `cm install` and `cm publish`; `cm context` shows why it loads each file"});
  }
}

void check_projects(Diagnoses& diagnoses, index::Store& store) {
  const std::vector<index::Location> enrolled = index::enrolled_locations(store.db());
  if (enrolled.empty()) {
    return diagnoses.push_back({"projects", Health::note, "none is enrolled, so no block is written",
                                "run `cm dream` in each project that cm may write to"});
  }
  diagnoses.push_back({"projects", Health::ok, count_of(std::ssize(enrolled), "checkout") + " enrolled"});
  const std::string fix = "mend that, then run `cm publish --all`";
  const auto failed = publish::publishing_errors(store.db());
  for (const auto& [place, error] : failed) diagnoses.push_back({"projects", Health::problem, error, fix});
  for (const auto& location : enrolled) {
    if (std::ranges::any_of(failed, [&](const auto& pair) { return pair.first == location.checkout; })) continue;
    attempt(diagnoses, "projects", fix, [&] {
      const publish::Targets targets = publish::choose_targets(store, location);
      for (const Path& file : {targets.personal, targets.team})
        text::find_block(file, read_if_exists(file).value_or(""));
      if (is_folder(location.checkout) && !index::is_excluded(store, location)) check_reach(diagnoses, store, location);
    });
  }
}

void check_model(Diagnoses& diagnoses, index::Store& store) {
  const model::ModelChoice choice = model::ModelChoice::parse(store.settings.text("model.backend"), store.settings);
  if (choice.backend == nullptr) {
    return diagnoses.push_back({"model", Health::note, "none: the rules dream alone, and find less",
                                "cm config set model.backend " + join(agents::model_names(), " or ")});
  }
  const std::string name(choice.backend->name);
  if (contains(agents::agent_names(), name) && !find_program(name)) fail("`{}` is not on the PATH", name);
  const std::vector<Json> problems = reading::model_status(store, std::nullopt).json["problems"].items();
  if (problems.empty()) diagnoses.push_back({"model", Health::ok, choice.label() + ", with no failed call"});
  for (const Json& problem : problems) {
    diagnoses.push_back({"model", Health::problem, problem["problem"].text(), "mend that, then run `cm dream --all`"});
  }
}

// Hooks hide their errors from the agent, and leave the last one in a file.
void check_hook_errors(Diagnoses& diagnoses, const Places& places) {
  const Path file = hook::Traces(places.data).file("last-error");
  if (hook::age_of(file).value_or(one_day) >= one_day) return;
  diagnoses.push_back({"hooks", Health::note, "one failed in the last day: " + one_line(read_file(file)),
                       "once that is mended: rm " + shell_quote(file.native())});
}

void examine_store(Diagnoses& diagnoses, const Places& places) {
  std::optional<std::string> damage;
  if (!attempt(diagnoses, "store", "leave the store as it is, and see to that", [&] { damage = store_damage(places); }))
    return;
  if (damage) return diagnoses.push_back({"store", Health::problem, *damage, "cm doctor --repair"});
  check_store(diagnoses, places);
  index::Store store(index::Access::read);
  check_backups(diagnoses, store);
  attempt(diagnoses, "transcripts", "mend that file", [&] { check_sources(diagnoses, store); });
  check_projects(diagnoses, store);
  attempt(diagnoses, "model", "install it, or choose another with `cm config set model.backend`",
          [&] { check_model(diagnoses, store); });
  diagnoses.push_back(embeddings_health(store));
}

}  // namespace

Diagnoses examine() {
  Diagnoses diagnoses;
  const Places places = Places::from_environment();
  Settings settings;
  if (!attempt(diagnoses, "settings", "mend that line", [&] { settings = Settings::load(places.config_file()); })) {
    return diagnoses;
  }
  examine_store(diagnoses, places);
  check_programs(diagnoses);
  for (const auto& agent : setup::found_agents(places)) {
    attempt(diagnoses, agent, "mend that file, then run `cm install`",
            [&] { check_agent(diagnoses, places, settings, agent); });
  }
  check_hook_errors(diagnoses, places);
  attempt(diagnoses, "schedule", "mend that, then run `cm install`",
          [&] { check_schedule(diagnoses, places, settings); });
  return diagnoses;
}

Diagnosis embeddings_health(const index::Store& store) {
  const std::string check = "embeddings";
  const std::string model = store.settings.text("embeddings.model");
  const std::string url = store.settings.text("embeddings.url");
  if (model.empty()) {
    return {check, Health::note, "off, so the gate and search go by words alone",
            "cm models pull (it also installs ONNX Runtime, with pip or conda, if there is none)"};
  }
  if (!url.empty()) return {check, Health::ok, fmt::format("{} at {}", model, url)};
  std::string fix = "cm models runtime";
  try {
    const embeddings::Runtime& runtime = embeddings::load_runtime(store.places, store.settings);
    fix = "cm models pull " + model;
    embeddings::chosen_encoder(store.places, store.settings)->encode({&model, 1}, embeddings::Role::text);
    return {check, Health::ok,
            fmt::format("{} on ONNX Runtime {} ({})", model, runtime.release, runtime.library.string())};
  } catch (const Error& error) {
    return {check, Health::problem, error.what(), fix};
  }
}

}  // namespace cm::maintain
