#include <algorithm>
#include <csignal>

#include "agents/agent.h"
#include "base/error.h"
#include "base/lists.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "stages/gate/standing.h"
#include "stages/mine/routines.h"
#include "stages/night/night.h"
#include "stages/review/by_hand.h"
#include "stages/review/history.h"
#include "stages/review/inbox.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"
#include "tools/cli/steps.h"

namespace cm::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

// The first Ctrl-C ends the dream after the source at hand. A second kills it, which loses nothing either.
void stop_gently(int signal) {
  interrupted = 1;
  std::signal(signal, SIG_DFL);
}

Json report_json(const night::DreamReport& report, const std::vector<review::MemoryEvent>& events, index::RowId run,
                 std::int64_t blocked) {
  const auto failure_json = [](const index::Source& source) {
    return Json::object({{"source", source.id}, {"file", source.file.native()}, {"error", source.error}});
  };
  return Json::object(
      {{"run", index::number_or_null(run)},
       {"sources", report.sources},
       {"waiting", report.waiting},
       {"bytes", report.bytes},
       {"skipped_lines", report.skipped_lines},
       {"blocked", blocked},
       {"failures", Json::array_of(report.failures, failure_json)},
       {"notes", report.notes},
       {"model", to_json(report.model)},
       {"changes", Json::array_of(events)},
       {"published", Json::array_of(report.publications, [](const auto& part) { return to_json(part); })}});
}

// The screen that a dream ends on.
void print_lines_written(index::Database& db, const std::vector<review::MemoryEvent>& events) {
  std::vector<std::pair<std::int64_t, std::string>> lines;
  for (const auto& event : events) {
    if (!event.memory.is_active() || event.was_active) continue;
    lines.emplace_back(gate::conversations_in(index::evidence_of(db, event.memory.id)), event.memory.value);
  }
  std::ranges::stable_sort(lines, std::greater(), [](const auto& line) { return line.first; });
  if (!lines.empty()) say("\nNew, with the number of conversations behind each:");
  for (const auto& [conversations, value] : lines) say("  {:>3}  {}", conversations, value);
  for (const auto& event : events) {
    if (event.was_active && !event.memory.is_live()) print_line(describe(event));
  }
}

void print_summary(const night::DreamReport& report, std::vector<review::MemoryEvent> events, std::int64_t blocked) {
  std::erase_if(events, [](const auto& event) { return event.is_of_the_pool(); });
  Strings parts;
  if (!events.empty()) parts.push_back(review::tally(events));
  if (blocked > 0) parts.push_back(fmt::format("{} already in your instructions", blocked));
  if (report.sources > 0) {
    say("Dreamt {}: {}.", count_of(report.sources, "source"), parts.empty() ? "nothing to publish" : join(parts, ", "));
  } else if (report.nothing_found.empty() || !parts.empty()) {
    say("No new source{}.", parts.empty() ? "" : "; " + join(parts, ", "));
  }
  for (const auto& line : describe(report.model)) print_line(line);
  if (report.skipped_lines > 0) say("Skipped {} that could not be read.", count_of(report.skipped_lines, "line"));
  if (report.waiting > 0) say("Still pending: {}; run `cm dream` again to go on.", count_of(report.waiting, "source"));
}

void print_next_steps(index::Store& store, const std::optional<index::Location>& selection, bool has_news) {
  constexpr size_t rows_shown = 3;
  constexpr size_t longest_routine = 110;
  const auto project = index::project_of(selection);
  const std::vector<review::ReviewItem> waiting = review::inbox(store, project);
  if (!waiting.empty()) say("\nWorth a decision: {} in `cm review`{}", waiting.size(), has_news ? ", such as" : ".");
  for (const auto& item : first_few(waiting, has_news ? rows_shown : 0)) {
    say("  {:>3}  {}{}", gate::conversations_in(item.evidence), item.ignored ? "The agent ignored: " : "",
        item.memory.value);
  }
  const auto routines = has_news && project ? mine::routines_of(store, *project) : std::vector<index::Routine>();
  if (!routines.empty()) say("\nYou keep asking for these; `cm routines` makes a skill of one:");
  for (const auto& routine : first_few(routines, rows_shown)) {
    say("  {:>3}  {}", gate::conversations_in(routine.evidence), shorten(routine.text, longest_routine));
  }
}

// Asks before anything is written, from a rehearsal that also gives the size. False if the person left.
bool offer_model(const Arguments& arguments, night::DreamRequest request, ProgressLine& progress) {
  index::Store store(index::Access::rehearse);
  const agents::Agent* agent = agent_to_offer(store.settings, agents::model_names());
  if (agent == nullptr) return true;
  reading::choose_model(store, agent->name);
  request.selection = arguments.selection(store);
  const index::Run never_kept(store.db(), "dream");
  night::dream_by_rules(store, request);
  const auto project = index::project_of(request.selection);
  const reading::ModelReport estimate =
      reading::dream_with_model(store, {project, request.limit}, [](std::string_view /*line*/) { return true; });
  progress.clear();
  if (estimate.calls == 0) return true;
  say("{}\n  Now:   {}, about {} in {}.", model_offer(*agent, store.settings),
      count_of(estimate.sources, "conversation"), count_of(estimate.tokens, "token"), count_of(estimate.calls, "call"));
  say("Let it read? [y]es  [n]o. The answer is kept as model.backend.");
  const auto key = read_key_among("yn");
  if (key) save_setting(store.places.config_file(), setting_spec("model.backend"), *key == 'y' ? agent->name : "none");
  return key.has_value();
}

void mention_model(const index::Store& store, bool json) {
  const agents::Agent* agent = agent_to_offer(store.settings, agents::model_names());
  if (agent == nullptr) return;
  const std::string line = fmt::format(
      "No model read this, so most of what you keep saying is missed. To use your own: cm config set model.backend {}",
      agent->name);
  json ? warn(line) : print_line(line);
}

Exit dream_main(const Arguments& arguments) {
  const bool dry = arguments.has("--dry-run");
  night::DreamRequest request;
  request.limit = arguments.count("--limit", request.limit);
  request.is_unattended = arguments.has("--unattended");
  ProgressLine progress;
  request.go_on = [&](std::string_view line) {
    progress.show(line);
    return interrupted == 0;
  };
  const bool may_offer = is_interactive() && !review::is_run_by_agent() && !dry && !request.is_unattended &&
                         !arguments.has("--model") && !arguments.json();
  const bool is_open = may_offer && agent_to_offer(Settings::load(Places::from_environment().config_file()),
                                                   agents::model_names()) != nullptr;
  if (is_open && !offer_model(arguments, request, progress)) return Exit::refused;
  index::Store store(dry ? index::Access::rehearse : index::Access::write);
  if (arguments.has("--model")) reading::choose_model(store, arguments.text("--model"));
  request.selection = arguments.selection(store);
  std::signal(SIGINT, stop_gently);

  const index::Run run(store.db(), "dream");
  const night::DreamReport report = night::dream(store, request);
  progress.clear();
  const std::vector<review::MemoryEvent> events = review::events_of_run(store.db(), {.id = run.id()});
  const std::int64_t blocked = review::newly_blocked_by(store.db(), run.id());
  if (!report.nothing_found.empty()) warn(report.nothing_found);
  for (const auto& source : report.failures) warn(source.error);
  if (arguments.json()) {
    if (!report.model.problem.empty()) warn(describe(report.model).back());
    print_json(report_json(report, events, dry ? 0 : run.id(), blocked).set("dry_run", dry));
    if (report.sources > 0) mention_model(store, true);
    return print_publications(report.publications, true);
  }
  for (const auto& note : report.notes) print_line(note);
  print_summary(report, events, blocked);
  if (!dry) print_lines_written(store.db(), events);
  const Exit exit = print_publications(report.publications, false, dry ? Diffs::shown : Diffs::left_out);
  const bool has_news = report.sources > 0 || report.model.sources > 0;
  // Ranking the inbox takes longer than a quiet night does.
  if (!request.is_unattended && (has_news || run.id() != 0)) print_next_steps(store, request.selection, has_news);
  const bool wrote = std::ranges::any_of(report.publications, [](const auto& one) { return !one.changes.empty(); });
  if (wrote && !dry) say("\n`cm why WORDS` shows where a line came from, and `cm undo` takes this run back.");
  if (report.sources > 0) mention_model(store, false);
  if (dry) say("This was a dry run: nothing was changed.");
  return exit;
}

const Registration dream_command([] {
  return Command{
      "dream",
      Group::everyday,
      "Read what is new, keep what is worth keeping, and publish it",
      "cm dream --dry-run\ncm dream --all --limit 500",
      {{"--limit", "Dream at most this many sources", "N"},
       {"--unattended", "For hooks and schedules: ask nothing, and ask the model at most once a day for a project"},
       {"--dry-run", "Show the diff and change nothing"},
       {"--model",
        "For this run: none, " + join(agents::model_names(), ", ") +
            ", anthropic, openai, ollama or command, with an optional :NAME",
        "BACKEND"}},
      dream_main};
});

}  // namespace
}  // namespace cm::cli
