#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/lists.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "stages/gate/standing.h"
#include "stages/review/decisions.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"
#include "tools/cli/steps.h"

namespace cm::cli {
namespace {

constexpr size_t receipts_shown = 3;

using review::Choice;

void print_ignored(const review::IgnoredRule& ignored) {
  const review::LoadedRule& rule = ignored.rule;
  say("{}  {:<13}{}", rule.id, "ignored", rule.text);
  say("  {}:{}; {}", short_path(rule.line.file), rule.line.statement.line, describe(ignored.lapses));
  for (const auto& remedy : ignored.remedies) {
    say("  {}: {}", name_of(remedy.kind), describe(remedy));
    for (const auto& example : examples_of(remedy))
      say("    {}  {}", format_date(example.time), shorten(one_line(example.quote), 100));
  }
}

void print_side_effects(const review::Outcome& outcome) {
  if (outcome.side_effects.empty()) return;
  say("{}", outcome.is_made ? "That also changed:" : "That would also change:");
  for (const auto& effect : outcome.side_effects) say("  {}: {}", effect.in_words(), effect.memory.value);
}

void print_remedy_taken(index::Database& db, Choice choice, const review::Outcome& outcome, bool json) {
  if (json)
    return print_json(to_json(db, outcome.was).set("taken", outcome.remedy ? to_json(*outcome.remedy) : Json()));
  if (choice == Choice::restore) return say("Back in the inbox as {}: {}", outcome.is.id, outcome.is.value);
  if (!outcome.remedy) return say("Dismissed {}. The rule stays as it is.", outcome.is.id);
  say("Taken for {}: {}\n`cm undo` takes it back.", outcome.is.id, describe(*outcome.remedy));
  print_side_effects(outcome);
}

void print_item(const review::ReviewItem& item) {
  if (item.ignored) return print_ignored(*item.ignored);
  print_memory(item.memory);
  const index::Standing& standing = item.memory.standing;
  const std::string why =
      item.other ? replace_all(standing.explanation, item.other->id, "the line below") : standing.explanation;
  say("  {}; {}", count_of(gate::conversations_in(item.evidence), "conversation"), why);
  const bool would_replace = review::replaced_by_accepting(item).has_value();
  if (item.other) say("  {} {}", would_replace ? "would replace:" : "beside:", item.other->value);
  if (!standing.instruction.file.empty()) say("  beside: {}", standing.instruction.text);
}

void print_rejected_topic(const review::ReviewItem& item, bool json) {
  json ? print_json(to_json(gate::Judgement())
                        .set("id", item.memory.id)
                        .set("kind", name_of(item.question))
                        .set("file", Json()))
       : say("Rejected {}", item.memory.key);
}

void print_outcome(index::Database& db, Choice choice, const review::Outcome& outcome) {
  const index::Memory& is = outcome.is;
  if (choice == Choice::edit && !is.is_active()) {
    print_item(review::item_for(db, is));
    return say("Reworded, but not published. `cm review accept {0}` replaces that line; `cm review both {0}` keeps it.",
               is.id);
  }
  const char* const done = choice == Choice::reject    ? "Rejected"
                           : choice != Choice::restore ? "Accepted"
                           : is.is_active()            ? "Restored"
                                                       : "Back in the inbox as";
  say("{} {}: {}", done, is.id, is.value);
  const auto rival = review::replaced_by_accepting(outcome.was);
  const auto other = rival ? index::find_memory(db, rival->id) : std::nullopt;
  if (other && !other->is_active()) say("It replaces {}: {}", other->id, other->value);
  print_side_effects(outcome);
}

// Each takes the store for itself, so that a person who is thinking holds up no dream. An answer with side effects that
// were not agreed to is left in `answers`, agreeing to them.
Exit carry_out(const Arguments& arguments, std::vector<review::Answer>& answers) {
  index::Store store(index::Access::write);
  const index::Location here = arguments.location(store);
  const index::Run run(store.db(), fmt::format("review {}", name_of(answers.front().choice)));
  publish::absorb_all_edits(store, here);
  for (auto& answer : answers) answer.id = review::find_review_item(store, answer.id).memory.id;
  Exit exit = Exit::done;
  for (auto& answer : std::exchange(answers, {})) {
    const review::Outcome outcome = review::decide(store, here, answer);
    if (!outcome.is_made) {
      print_side_effects(outcome);
      answer.agreed = Strings();
      for (const auto& effect : outcome.side_effects) answer.agreed->push_back(effect.memory.id);
      answers.push_back(answer);
    } else if (outcome.was.question == review::Question::topic) {
      print_rejected_topic(outcome.was, arguments.json());
    } else if (outcome.was.ignored) {
      print_remedy_taken(store.db(), answer.choice, outcome, arguments.json());
      exit = std::max(exit, publish_change(store, outcome.reach, arguments.json()));
    } else {
      const bool publishes = answer.choice != Choice::reject && answer.choice != Choice::restore;
      if (publishes && !outcome.is.is_active()) exit = std::max(exit, Exit::refused);
      arguments.json() ? print_json(memory_json(store.db(), outcome.is))
                       : print_outcome(store.db(), answer.choice, outcome);
      exit = std::max(exit, publish_change(store, outcome.reach, arguments.json()));
    }
  }
  return exit;
}

// Only a person at a terminal can be asked first. Anyone else is told afterwards what else changed.
Exit give(const Arguments& arguments, std::vector<review::Answer> answers) {
  for (auto& answer : answers) {
    if (is_interactive() && !arguments.json()) answer.agreed = Strings();
  }
  Exit exit = carry_out(arguments, answers);
  while (!answers.empty() && agrees("Go on?")) exit = std::max(exit, carry_out(arguments, answers));
  return exit;
}

// Each starts with its key.
Strings answers_to(const review::ReviewItem& item) {
  Strings answers;
  if (item.ignored) {
    for (const auto& remedy : item.ignored->remedies) answers.emplace_back(name_of(remedy.kind));
  } else {
    answers.emplace_back("accept");
  }
  if (review::replaced_by_accepting(item)) answers.emplace_back("both");
  answers.insert(answers.end(), {"edit", "reject", "skip", "quit"});
  return answers;
}

std::string read_answer(const Strings& answers) {
  Strings shown;
  for (const auto& answer : answers)
    shown.push_back(fmt::format("{}[{}]{}", answer == "both" ? "keep " : "", answer.front(), answer.substr(1)));
  print_line(join(shown, "  "));
  std::string keys;
  for (const auto& answer : answers) keys += answer.front();
  const auto key = read_key_among(keys);
  return key ? answers[keys.find(*key)] : "quit";
}

Exit ask_about(const Arguments& arguments, const std::vector<review::ReviewItem>& queue) {
  Exit exit = Exit::done;
  for (size_t index = 0; index < queue.size(); ++index) {
    const review::ReviewItem& item = queue[index];
    say("\n{} of {}", index + 1, queue.size());
    print_item(item);
    std::ranges::for_each(last_few(item.evidence, receipts_shown), print_evidence);
    const std::string given = read_answer(answers_to(item));
    if (given == "quit") break;
    const auto choice = from_name<Choice>(given);
    if (!choice) continue;
    review::Answer answer{*choice, item.memory.id, review::version_of(item)};
    if (*choice == Choice::edit) {
      fmt::print("New wording: ");
      answer.wording = trim(read_typed_line());
      if (answer.wording.empty()) continue;
    }
    try {
      exit = std::max(exit, give(arguments, {answer}));
    } catch (const review::AlreadyDecided& stale) {
      warn(stale.what());
    }
  }
  return exit;
}

Exit show_queue(const Arguments& arguments) {
  std::vector<review::ReviewItem> queue;
  {
    index::Store store(index::Access::read);
    const auto project = arguments.selected_project(store);
    const auto most = static_cast<size_t>(arguments.count("--limit", review::inbox_size));
    queue = arguments.json() && !arguments.has("--limit") ? review::review_queue(store, project)
                                                          : review::inbox(store, project, most);
    if (arguments.json()) {
      for (const auto& item : queue) print_json(to_json(store.db(), item));
      return Exit::done;
    }
  }
  if (!queue.empty() && is_interactive() && !arguments.has("WORDS")) return ask_about(arguments, queue);
  std::ranges::for_each(queue, print_item);
  say("{}", queue.empty() ? "Nothing waits for review."
                          : "Decide with `cm review accept ID`, `reject ID` or `edit ID TEXT`.");
  return Exit::done;
}

Exit review_main(const Arguments& arguments) {
  Strings words = arguments.list("WORDS");
  for (const char* action : {"accept", "reject", "edit"}) {
    Strings given = arguments.list(std::string("--") + action);
    if (given.empty()) continue;
    if (!words.empty()) fail("give one decision at a time");
    words = {action};
    words.insert(words.end(), given.begin(), given.end());
  }
  if (words.empty() || words == Strings{"list"}) return show_queue(arguments);
  const std::string& action = words.front();
  if (action == "edit" && words.size() > 2)
    return give(arguments, {{Choice::edit, words[1], "", join({words.begin() + 2, words.end()}, " ")}});
  if (!contains({"accept", "both", "reject", "restore", "check", "word", "move"}, action) || words.size() < 2)
    fail("expected list, accept ID…, both ID…, reject ID…, restore ID…, edit ID TEXT, or check, word or move ID");
  std::vector<review::Answer> answers;
  for (const auto& id : std::span(words).subspan(1))
    answers.push_back({from_name<Choice>(action).value_or(Choice::reject), id});
  return give(arguments, answers);
}

const Registration review_command([] {
  return Command{"review",
                 Group::everyday,
                 "Decide on the ten things that are most worth it",
                 "cm review\ncm review accept 3f9a1c\ncm review edit 3f9a1c \"Use pnpm, never npm.\"",
                 {{"[WORDS...]",
                   "list, accept ID…, reject ID…, restore ID…, edit ID TEXT, or both ID… to accept and keep the line "
                   "that it would replace; check, word or move ID takes that remedy for an ignored rule; on a "
                   "terminal, none asks about each"},
                  {"--limit", "Show this many (default: 10; with --json, all)", "N"},
                  {"--accept", "Publish these", "ID..."},
                  {"--reject", "Forget these", "ID..."},
                  {"--edit", "Publish this one in your own words", "ID TEXT..."}},
                 review_main};
});

}  // namespace
}  // namespace cm::cli
