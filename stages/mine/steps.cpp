#include "stages/mine/steps.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/lists.h"
#include "base/resources.h"
#include "index/sources.h"
#include "text/captures.h"
#include "text/redact.h"
#include "text/sensitive.h"
#include "text/shell.h"

namespace cm::mine {
namespace {

constexpr size_t most_occasions = 30;
constexpr size_t most_steps = 10;
constexpr std::string_view some_text = "\"<text>\"";

std::string commands_pattern(std::string_view kind) {
  Strings patterns;
  for (const auto& line : list_resource("data/routines/commands.txt")) {
    if (line.starts_with(kind)) patterns.push_back(line.substr(kind.size() + 1));
  }
  return "^(?:" + join(patterns, "|") + ")";
}

// A quoted text is one word.
Strings shell_words(const std::string& command) {
  static const RE2 word(R"re(((?:"[^"]*"|'[^']*'|\S)+))re");
  return text::captures(command, word);
}

// Without the variables and options that come before what the command does.
std::string bare_command(std::string_view command) {
  static const RE2 prefix(R"(^(?:\(cd \S+ && |sudo |env |\w+=(?:"[^"]*"|'[^']*'|\S)* )+|\)$)");
  static const RE2 git_options(R"(^git(?: -[Cc] \S+| --no-pager)+)");
  std::string text(command);
  RE2::GlobalReplace(&text, prefix, "");
  RE2::Replace(&text, git_options, "git");
  return text;
}

std::vector<text::ShellStep> shell_steps(const std::string& line, const Path& folder) {
  auto steps = text::steps_of(line, folder);
  // A message that spans lines or has brackets, as for `git commit -m`.
  const size_t quote = line.find_first_of("\"'");
  if (!steps.empty() || quote == std::string::npos || line[quote - (quote > 0 ? 1 : 0)] != ' ') return steps;
  return text::steps_of(line.substr(0, quote).append(some_text), folder);
}

// What is never the same twice, and what is private however often it recurs.
std::string masked_word(std::string word) {
  static const RE2 variable(R"((?s)^([A-Za-z_]\w*=).*)");
  static const RE2 absolute(R"(^(--[\w-]+=)?["']?(?:~|/|\$HOME).*)");
  static const RE2 version(R"(\d+\.\d+(?:\.\d+)?(?:-[a-z]+[\d.]*)?)");
  static const RE2 number(R"(\b\d{2,}\b)");
  if (RE2::Replace(&word, variable, R"(\1<value>)") || RE2::Replace(&word, absolute, R"(\1<path>)")) return word;
  RE2::GlobalReplace(&word, version, "<version>");
  RE2::GlobalReplace(&word, number, "<number>");
  return word;
}

std::string placeholder_for(const std::string& word) {
  if (word.starts_with('-')) return contains(word, "=") ? word.substr(0, word.find('=')) + "=<value>" : "";
  if (word.starts_with('"') || word.starts_with('\'')) return std::string(some_text);
  return contains(word, ".") ? "<path>" : contains(word, ",") ? "<list>" : "<name>";
}

struct CommandRun {
  std::string conversation;
  std::string folder;
  Strings words;
  bool succeeded = false;  // before a pipe, the line's success says nothing
};
using CommandRuns = std::vector<CommandRun>;

template <typename Test>
size_t conversations_with(const CommandRuns& runs, Test test) {
  std::set<std::string_view> conversations;
  for (const auto& run : runs) {
    if (test(run)) conversations.insert(run.conversation);
  }
  return conversations.size();
}

bool is_usual(size_t count, size_t among) {
  return count >= 2 && 2 * count >= among;
}

// Two pieces of work may well touch the same file, so a file must come up nearly every time.
bool is_usual_word(const std::string& word, const CommandRun& run, size_t count, size_t among) {
  static const RE2 file(R"([\w./-]*\w\.[A-Za-z]\w{0,5})");
  const bool is_operand =
      RE2::FullMatch(word, file) && !word.ends_with(split(shape_of(join(run.words, " ")), ' ').back());
  return is_operand ? count >= 3 && 4 * count >= 3 * among : is_usual(count, among);
}

// The successful run with the least that is its own, and placeholders for that. Empty if there is none.
std::string usual_command(const CommandRuns& runs, size_t conversations) {
  std::string best;
  std::int64_t best_fit = 0;
  for (const CommandRun& run : runs) {
    if (!run.succeeded) continue;
    Strings words;
    std::int64_t fit = 0;
    bool follows_dropped_flag = false;
    for (const std::string& word : run.words) {
      const auto has_word = [&](const CommandRun& other) { return contains(other.words, word); };
      const bool stays = is_usual_word(word, run, conversations_with(runs, has_word), conversations);
      fit += stays ? 1 : -1;
      const std::string shown = stays                                            ? word
                                : follows_dropped_flag && !word.starts_with('-') ? ""
                                                                                 : placeholder_for(word);
      follows_dropped_flag = shown.empty() && word.starts_with('-');
      if (!shown.empty() && (words.empty() || words.back() != shown)) words.push_back(shown);
    }
    if (follows_dropped_flag && join(words, " ") == shape_of(join(words, " "))) words.emplace_back("<arguments>");
    const auto has_folder = [&](const CommandRun& other) { return other.folder == run.folder; };
    std::string command = join(words, " ");
    if (!run.folder.empty()) {
      const bool stays = is_usual(conversations_with(runs, has_folder), conversations);
      command = fmt::format("(cd {} && {})", stays ? run.folder : "<path>", command);
      --fit;
    }
    if (best.empty() || fit >= best_fit) std::tie(best, best_fit) = std::pair(command, fit);
  }
  return best;
}

CommandRuns runs_after(index::Database& db, const index::Evidence& request) {
  static const RE2 looks(commands_pattern("looks"));
  const Path folder = index::find_source(db, request.source).value_or(index::Source()).cwd;
  CommandRuns runs;
  for (const std::string& line : index::successful_commands_after(db, request)) {
    for (const auto& step : shell_steps(line, folder)) {
      if (RE2::PartialMatch(bare_command(step.command), looks)) continue;
      CommandRun run{request.source, step.folder, shell_words(step.command), step.decides};
      std::ranges::transform(run.words, run.words.begin(), masked_word);
      runs.push_back(std::move(run));
    }
  }
  return runs;
}

// Whether one shape came first in more answers than the other.
bool usually_precedes(const std::string& one, const std::string& other, const std::vector<Strings>& answers) {
  int lead = 0;
  for (const Strings& shapes : answers) {
    const auto first = std::ranges::find(shapes, one);
    const auto second = std::ranges::find(shapes, other);
    if (first != shapes.end() && second != shapes.end() && first != second) lead += first < second ? 1 : -1;
  }
  return lead > 0;
}

}  // namespace

Strings steps_of(index::Database& db, const index::Routine& routine) {
  std::map<std::string, CommandRuns> by_shape;
  std::vector<Strings> answers;
  std::set<std::string> answered;
  for (const auto& request : last_few(routine.evidence, most_occasions)) {
    Strings& shapes = answers.emplace_back();
    for (auto& run : runs_after(db, request)) {
      answered.insert(run.conversation);
      shapes.push_back(shape_of(join(run.words, " ")));
      by_shape[shapes.back()].push_back(std::move(run));
    }
  }
  std::map<std::string, std::string> commands;
  for (const auto& [shape, runs] : by_shape) {
    const size_t conversations = conversations_with(runs, [](const CommandRun& /*run*/) { return true; });
    if (shape.starts_with('<') || !is_usual(conversations, answered.size())) continue;
    const std::string command = usual_command(runs, conversations);
    if (!command.empty() && !contains(command, text::redacted_mark) && !text::may_be_sensitive(command))
      commands[shape] = command;
  }
  Strings steps;
  while (!commands.empty() && steps.size() < most_steps) {
    const auto next = std::ranges::min_element(commands, {}, [&](const auto& one) {
      return std::ranges::count_if(
          commands, [&](const auto& other) { return usually_precedes(other.first, one.first, answers); });
    });
    steps.push_back(next->second);
    commands.erase(next);
  }
  return steps;
}

std::string shape_of(std::string_view command) {
  static const RE2 verb(R"([a-z][a-z:_-]*|-m|[\w./-]+\.(?:py|sh|js|ts|rb))");
  static const RE2 takes_another(R"((?:.* )?(?:run|exec|compose|npx|bunx|uvx|-m|gh \w+|prisma|migrate|mod|rollout)$)");
  std::string shape;
  for (const auto& word : shell_words(bare_command(command))) {
    const bool may_follow = !contains(shape, " ") || RE2::FullMatch(shape, takes_another);
    if (!shape.empty() && (!may_follow || !RE2::FullMatch(word, verb))) break;
    shape += shape.empty() ? word.substr(word.starts_with("./") ? 2 : 0) : " " + word;
  }
  return shape;
}

bool is_daily_work(std::string_view command) {
  static const RE2 daily(commands_pattern("daily"));
  return RE2::PartialMatch(shape_of(command), daily);
}

}  // namespace cm::mine
