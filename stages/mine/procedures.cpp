#include "stages/mine/procedures.h"

#include <re2/re2.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "base/resources.h"
#include "index/sources.h"
#include "text/shell.h"

namespace cm::mine {
namespace {

constexpr size_t fewest_steps = 3;
constexpr size_t most_steps = 15;
constexpr size_t most_between = 2;  // other commands between two steps

std::string pattern_of(std::string_view kind) {
  Strings patterns;
  for (const auto& line : list_resource("data/notes/commands.txt")) {
    if (line.starts_with(kind)) patterns.push_back(line.substr(kind.size() + 1));
  }
  return "^(?:" + join(patterns, "|") + ")";
}

// Without the variables and options that come before what the command does.
std::string bare(std::string_view command) {
  static const RE2 prefix(R"(^(?:sudo |env |\w+=\S* )+)");
  static const RE2 git_options(R"(^git(?: -[Cc] \S+| --no-pager)+)");
  std::string text(command);
  RE2::Replace(&text, prefix, "");
  RE2::Replace(&text, git_options, "git");
  return text;
}

struct Step {
  std::string shape;
  std::string command;
  index::Evidence evidence;
  std::string request;
};
using Conversation = std::vector<Step>;

std::vector<text::ShellStep> shell_steps(const std::string& line, const Path& folder) {
  auto steps = text::steps_of(line, folder);
  // A message that spans lines or has brackets, as for `git commit -m`.
  const size_t quote = line.find_first_of("\"'");
  return !steps.empty() || quote == std::string::npos ? steps : text::steps_of(line.substr(0, quote) + "\"…\"", folder);
}

Conversation conversation_of(index::Database& db, const index::Source& source) {
  static const RE2 looks(pattern_of("looks"));
  Conversation steps;
  std::string request;
  for (const auto& turn : index::turns_of(db, source.id)) {
    if (turn.kind == index::TurnKind::prompt) request = turn.text.substr(0, 300);
    if (turn.kind != index::TurnKind::command || turn.outcome != index::Outcome::ok) continue;
    for (const auto& step : shell_steps(turn.text, source.cwd)) {
      const std::string shape = shape_of(step.command);
      if (shape.empty() || RE2::PartialMatch(bare(step.command), looks) ||
          (!steps.empty() && steps.back().shape == shape))
        continue;
      const std::string command =
          step.folder.empty() ? step.command : "(cd " + step.folder + " && " + step.command + " )";
      steps.push_back(
          {shape, command, index::evidence_from(source, turn, step.command, index::Origin::observed), request});
    }
  }
  return steps;
}

// One run of a pattern of shapes.
struct Occurrence {
  const Conversation* conversation = nullptr;
  std::vector<size_t> places;

  const Step& step(size_t index) const { return (*conversation)[places[index]]; }
};

struct Pattern {
  Strings shapes;
  std::vector<Occurrence> occurrences;

  size_t conversations() const {
    std::set<const Conversation*> distinct;
    for (const auto& occurrence : occurrences) distinct.insert(occurrence.conversation);
    return distinct.size();
  }
  size_t notable_steps() const { return static_cast<size_t>(std::ranges::count_if(shapes, std::not_fn(is_routine))); }
  // Twice may be chance, so it takes more that is out of the ordinary.
  bool is_procedure() const {
    return shapes.size() >= fewest_steps && notable_steps() >= (conversations() > 2 ? 1 : 2);
  }
  size_t worth() const { return (shapes.size() + notable_steps()) * conversations(); }
};

// By the step that follows in the most conversations, and then soonest.
std::optional<Pattern> extended(const Pattern& pattern) {
  std::map<std::string, Pattern> longer;
  std::map<std::string, size_t> skipped;
  for (const auto& occurrence : pattern.occurrences) {
    Strings seen = pattern.shapes;
    const size_t next = occurrence.places.back() + 1;
    for (size_t place = next; place <= next + most_between && place < occurrence.conversation->size(); ++place) {
      const std::string& shape = (*occurrence.conversation)[place].shape;
      if (contains(seen, shape)) continue;
      seen.push_back(shape);
      longer[shape].occurrences.emplace_back(occurrence).places.push_back(place);
      skipped[shape] += place - next;
    }
  }
  const auto best = std::ranges::max_element(longer, {}, [&](const auto& item) {
    return std::pair(item.second.conversations(), -static_cast<std::int64_t>(skipped[item.first]));
  });
  if (best == longer.end() || best->second.conversations() < 2) return std::nullopt;
  best->second.shapes = pattern.shapes;
  best->second.shapes.push_back(best->first);
  return best->second;
}

std::optional<Pattern> best_from(Pattern start) {
  std::optional<Pattern> best;
  for (std::optional pattern = std::move(start); pattern && pattern->shapes.size() <= most_steps;
       pattern = extended(*pattern)) {
    if (pattern->is_procedure() && (!best || pattern->worth() >= best->worth())) best = pattern;
  }
  return best;
}

// A quoted text is one word.
Strings words_in(const std::string& command) {
  static const RE2 word(R"re(((?:"[^"]*"|'[^']*'|\S)+))re");
  Strings words;
  re2::StringPiece rest(command);
  for (std::string found; RE2::FindAndConsume(&rest, word, &found);) words.push_back(found);
  return words;
}

std::string placeholder_for(std::string word) {
  static const RE2 version(R"(\d+\.\d+(?:\.\d+)?(?:-[a-z]+[\d.]*)?)");
  static const RE2 assignment(R"(^([\w-]+=).*)");
  if (RE2::GlobalReplace(&word, version, "<version>") > 0 || RE2::Replace(&word, assignment, R"(\1<value>)"))
    return word;
  if (word.starts_with('"') || word.starts_with('\'')) return "\"<text>\"";
  return contains(word, "/") || contains(word, ".") ? "<path>" : "<name>";
}

// As in the latest run.
std::string general_command(const Pattern& pattern, size_t index) {
  const Strings latest = words_in(pattern.occurrences.back().step(index).command);
  Strings words = latest;
  for (const auto& occurrence : pattern.occurrences) {
    const Strings other = words_in(occurrence.step(index).command);
    for (size_t at = 0; at < words.size(); ++at) {
      const bool is_flag = latest[at].starts_with('-') && !contains(latest[at], "=");
      if (!is_flag && (latest[at] == "\"…\"" || !contains(other, latest[at]))) words[at] = placeholder_for(latest[at]);
    }
  }
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return replace_all(join(words, " "), " )", ")");
}

Procedure procedure_of(const Pattern& pattern) {
  Procedure procedure;
  for (size_t index = 0; index < pattern.shapes.size(); ++index)
    procedure.steps.push_back(general_command(pattern, index));
  for (const auto& occurrence : pattern.occurrences) {
    if (!procedure.evidence.empty() && procedure.evidence.back().source == occurrence.step(0).evidence.source) continue;
    procedure.requests.push_back(occurrence.step(0).request);
    procedure.evidence.push_back(occurrence.step(0).evidence);
  }
  return procedure;
}

}  // namespace

std::string shape_of(std::string_view command) {
  static const RE2 in_folder(R"(^\(cd \S+ && |\)$)");
  static const RE2 verb(R"([a-z][a-z:_-]*|-m|[\w./-]+\.(?:py|sh|js|ts|rb))");
  static const RE2 takes_another(R"((?:.* )?(?:run|exec|compose|npx|bunx|uvx|-m|gh \w+|prisma|migrate|mod|rollout)$)");
  std::string text(command);
  RE2::GlobalReplace(&text, in_folder, "");
  std::string shape;
  for (const auto& word : words_in(bare(text))) {
    const bool may_follow = !contains(shape, " ") || RE2::FullMatch(shape, takes_another);
    if (!shape.empty() && (!may_follow || !RE2::FullMatch(word, verb))) break;
    shape += shape.empty() ? word.substr(word.starts_with("./") ? 2 : 0) : " " + word;
  }
  return shape;
}

bool is_routine(std::string_view command) {
  static const RE2 routine(pattern_of("routine"));
  return RE2::PartialMatch(shape_of(command), routine);
}

std::vector<Procedure> find_procedures(index::Database& db, index::RowId project) {
  std::vector<Conversation> conversations;
  for (const auto& source : index::list_sources(db, project)) conversations.push_back(conversation_of(db, source));
  std::map<std::string, Pattern> starts;
  for (const auto& conversation : conversations) {
    for (size_t place = 0; place < conversation.size(); ++place) {
      starts[conversation[place].shape].occurrences.push_back({&conversation, {place}});
    }
  }
  std::vector<Pattern> patterns;
  for (auto& [shape, start] : starts) {
    start.shapes = {shape};
    if (auto best = best_from(std::move(start))) patterns.push_back(std::move(*best));
  }
  std::ranges::stable_sort(patterns, std::greater(), &Pattern::worth);

  std::vector<Procedure> procedures;
  Strings taken;
  for (const auto& pattern : patterns) {
    const auto is_fresh = [&](const std::string& shape) { return !is_routine(shape) && !contains(taken, shape); };
    if (2 * static_cast<size_t>(std::ranges::count_if(pattern.shapes, is_fresh)) <= pattern.notable_steps()) continue;
    taken.insert(taken.end(), pattern.shapes.begin(), pattern.shapes.end());
    procedures.push_back(procedure_of(pattern));
  }
  return procedures;
}

}  // namespace cm::mine
