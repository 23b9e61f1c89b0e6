// How the store stands, and how the last night went.
#include <algorithm>

#include "base/error.h"
#include "base/lists.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "index/sources.h"
#include "index/usage.h"
#include "stages/night/night.h"
#include "stages/publish/target.h"
#include "stages/read/read.h"
#include "stages/review/decisions.h"
#include "stages/review/effects.h"
#include "stages/review/history.h"
#include "text/dates.h"
#include "tools/cli/command.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

// Each part prints for people, or adds its fields to the one JSON object.
struct Sheet {
  Json json = Json::object();
  Strings lines;

  template <typename... Args>
  void add(std::string_view label, fmt::format_string<Args...> format, Args&&... args) {
    lines.push_back(fmt::format("{:<12}{}", label, fmt::format(format, std::forward<Args>(args)...)));
  }
};

void add_project(Sheet& sheet, index::Store& store, const index::Location& location) {
  const bool excluded = index::is_excluded(store, location);
  const bool enrolled = index::is_enrolled(store.db(), location.project.id);
  const publish::Targets targets = publish::choose_targets(store, location);
  sheet.json.set("project", location.project.root.native()).set("enrolled", enrolled).set("excluded", excluded);
  sheet.json.set("target", targets.personal.native()).set("why", targets.why);
  sheet.add("Project", "{}, {}", location.checkout.string(),
            excluded   ? "excluded"
            : enrolled ? "enrolled"
                       : "not enrolled: `cm dream` enrols it");
  sheet.add("Block", "{}, because {}", short_path(targets.personal), targets.why);
}

void add_sources(Sheet& sheet, index::Store& store, const std::optional<index::Location>& selection) {
  const read::Survey survey = read::survey_sources(store, selection, dream::rules_version);
  std::int64_t stored = 0;
  std::int64_t skipped = 0;
  for (const auto& source : index::list_sources(store.db(), index::project_of(selection))) {
    stored += source.hidden ? 0 : 1;
    skipped += source.skipped_lines;
  }
  sheet.add("Sources", "{} stored, {} pending, {} skipped", stored, survey.pending.size(), count_of(skipped, "line"));
  if (survey.files_found == 0 && stored == 0) sheet.add("", "{}", read::nothing_found_message(survey));
  Json failures = Json::array();
  for (const auto& pending : survey.pending) {
    if (pending.state != read::SourceState::failed) continue;
    failures.push(Json::object(
        {{"source", pending.source.id}, {"file", pending.source.file.native()}, {"error", pending.source.error}}));
    sheet.add("Failed", "{}", pending.source.error);
  }
  sheet.json.set("sources", stored)
      .set("pending", survey.pending.size())
      .set("skipped_lines", skipped)
      .set("failures", failures);
}

void add_memories(Sheet& sheet, index::Store& store, std::optional<index::RowId> project) {
  index::Database& db = store.db();
  const std::vector<index::Memory> memories = index::list_memories(db, project);
  Json counts = Json::object();
  Strings parts;
  for (const auto& name : all_names<index::Status>()) {
    const auto count = std::ranges::count(memories, from_name<index::Status>(name), &index::Memory::status);
    counts.set(name, count);
    if (parts.empty() || (count > 0 && name != "pending" && name != "blocked" && name != "stale"))
      parts.push_back(fmt::format("{} {}", count, name));
  }
  sheet.json.set("memories", counts);
  sheet.add("Memories", "{}", join(parts, ", "));

  const auto waiting = std::ssize(review::inbox(store, project));
  sheet.json.set("inbox", waiting);
  if (waiting > 0) sheet.add("Inbox", "{} worth a decision, in `cm review`", waiting);

  // Hot ones are recalled or said again; cold ones have had neither for a long time.
  constexpr size_t most_shown = 3;
  constexpr Time cold_after = 90 * one_day;
  std::vector<std::pair<std::int64_t, const index::Memory*>> hot;
  std::vector<std::pair<std::int64_t, const index::Memory*>> cold;
  for (const auto& memory : memories) {
    if (!memory.is_active()) continue;
    const index::Usage usage = index::usage_of(db, memory.id);
    const std::int64_t uses = usage.hits + usage.pulls + std::ssize(index::evidence_of(db, memory.id)) - 1;
    const Time idle = now() - std::max(usage.last, memory.standing.stated);
    if (idle > cold_after) cold.emplace_back(idle / one_day, &memory);
    if (idle <= cold_after && uses > 0) hot.emplace_back(uses, &memory);
  }
  for (auto [label, list, unit] : {std::tuple{"Hot", &hot, "use"}, {"Cold", &cold, "idle day"}}) {
    std::ranges::stable_sort(*list, std::greater(), [](const auto& item) { return item.first; });
    keep_first(*list, most_shown);
    for (const auto& [count, memory] : *list)
      sheet.add(label, "{}  {} ({})", memory->id, memory->value, count_of(count, unit));
    sheet.json.set(ascii_lower(label), Json::array_of(*list, [](const auto& item) { return Json(item.second->id); }));
  }
}

void add_model(Sheet& sheet, index::Store& store, std::optional<index::RowId> project) {
  const reading::ModelStatus status = reading::model_status(store, project);
  sheet.json.set("model", status.json);
  for (const auto& line : status.lines) sheet.add(&line == &status.lines.front() ? "Model" : "", "{}", line);
}

void add_runs(Sheet& sheet, index::Store& store, const std::optional<index::Location>& selection) {
  const Time dreamt = night::last_dream_time(store.places);
  sheet.json.set("last_dream", index::time_json(dreamt)).set("last_run", Json());
  sheet.add("Last dream", "{}", dreamt == 0 ? "never" : format_time(dreamt));
  for (const auto& run : review::runs_of(store.db(), selection, 1)) {
    const std::string changes = review::tally(review::events_of_run(store.db(), run));
    sheet.json.set(
        "last_run",
        Json::object(
            {{"id", run.id}, {"time", index::time_json(run.time)}, {"command", run.command}, {"changes", changes}}));
    sheet.add("Last change", "run {} ({}, {}){}", run.id, run.command, format_time(run.time),
              changes.empty() ? "" : ": " + changes);
  }
  Strings errors;
  for (const auto& [checkout, error] : publish::publishing_errors(store.db())) {
    if (selection && checkout != selection->checkout) continue;
    errors.push_back(error);
    sheet.add("Unwritten", "{}", error);
  }
  sheet.json.set("unwritten", errors);
}

Exit status_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const auto selection = arguments.selection(store);
  const auto project = arguments.selected_project(store);
  Sheet sheet;
  if (selection) add_project(sheet, store, *selection);
  add_sources(sheet, store, selection);
  add_memories(sheet, store, project);
  add_model(sheet, store, project);
  add_runs(sheet, store, selection);
  sheet.json.set("store", store.places.store_file().native());
  sheet.add("Store", "{}", store.places.store_file().string());
  arguments.json() ? print_json(sheet.json) : print_line(join(sheet.lines, "\n"));
  return Exit::done;
}

const Registration status_command([] {
  return Command{
      "status", Group::everyday, "Show what is pending, what failed and what the last run did", "cm status --all",
      {},       status_main};
});

void print_effects(const std::vector<review::Effect>& effects) {
  constexpr size_t most_shown = 10;
  if (!effects.empty()) say("Whether rules hold:");
  for (const auto& effect : first_few(effects, most_shown)) say("  {}\n    {}", effect.rule.text, describe(effect));
  if (effects.size() > most_shown) say("  --json has {} more.", effects.size() - most_shown);
}

Exit report_main(const Arguments& arguments) {
  const Time since = arguments.has("--since") ? text::parse_period(arguments.text("--since"), "--since", now()).since
                                              : now() - one_day;
  index::Store store(index::Access::read);
  const auto project = arguments.selected_project(store);
  std::vector<review::MemoryEvent> events;
  for (const auto& found : review::runs_of(store.db(), arguments.selection(store), SIZE_MAX, since)) {
    const std::vector<review::MemoryEvent> more = review::events_of_run(store.db(), found);
    events.insert(events.begin(), more.begin(), more.end());
  }
  std::erase_if(events, [&](const review::MemoryEvent& event) { return project && event.memory.project != *project; });
  if (arguments.json()) {
    for (const auto& event : events) print_json(to_json(event));
    for (const auto& effect : review::effects_of_rules(store, project)) print_json(to_json(effect));
    return Exit::done;
  }
  std::erase_if(events, [](const review::MemoryEvent& event) { return event.is_of_the_pool(); });
  say("Since {}: {}.", format_time(since), events.empty() ? "no change" : review::tally(events));
  constexpr size_t most_shown = 20;
  for (const auto& event : last_few(events, most_shown)) {
    print_line(describe(event));
    std::vector<index::Evidence> evidence = index::evidence_of(store.db(), event.memory.id);
    for (const auto& later : events) {
      if (later.memory.id == event.memory.id && later.run.id > event.run.id && later.memory.value != event.memory.value)
        std::erase_if(evidence, [&](const index::Evidence& seen) { return seen.time >= later.run.time; });
    }
    if (event.memory.standing.explanation.empty() && !evidence.empty())
      say("{:<22} from \"{}\"", "", shorten(one_line(evidence.back().quote), 100));
  }
  if (events.size() > most_shown) say("`cm log` has the {} before these.", events.size() - most_shown);
  print_effects(review::effects_of_rules(store, project));
  const auto waiting = std::ssize(review::inbox(store, project));
  if (waiting > 0) say("Waiting in `cm review`: {}.", count_of(waiting, "decision"));
  return Exit::done;
}

const Registration report_command([] {
  return Command{"report",
                 Group::everyday,
                 "The morning report: what changed in the last day, and why",
                 "cm report --since 2026-03-01",
                 {{"--since", "A date, a time or a span such as 7d, instead of a day ago", "WHEN"}},
                 report_main};
});

}  // namespace
}  // namespace cm::cli
