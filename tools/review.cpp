#include <algorithm>

#include "base/error.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "stages/gate/standing.h"
#include "stages/review/by_hand.h"
#include "stages/review/decisions.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

constexpr size_t receipts_shown = 3;

struct Decision {
  bool accepts = false;
  Strings ids;
  std::string wording;
  review::Rival rival = review::Rival::replace;
};

void print_item(const review::ReviewItem& item) {
  print_memory(item.memory);
  const index::Standing& standing = item.memory.standing;
  say("  {}; {}", count_of(gate::conversations_in(item.evidence), "conversation"), standing.explanation);
  const bool would_replace = standing.reason == index::Reason::contradicts;
  if (item.other) say("  {} {}", would_replace ? "would replace:" : "beside:", item.other->value);
  if (!standing.instruction.file.empty()) say("  beside: {}", standing.instruction.text);
}

void reject_topic(index::Store& store, const review::ReviewItem& item, bool json) {
  review::reject(store, item);
  json ? print_json(to_json(gate::Judgement())
                        .set("id", item.memory.id)
                        .set("kind", name_of(item.question))
                        .set("file", Json()))
       : say("Rejected {}", item.memory.key);
}

void print_outcome(index::Database& db, const Decision& decision, const review::ReviewItem& was,
                   const index::Memory& is) {
  if (decision.accepts && !is.is_active()) {
    print_item(review::item_for(db, is));
    return say("Reworded, but not published. `cm review accept {0}` replaces that line; `cm review both {0}` keeps it.",
               is.id);
  }
  say("{} {}: {}", decision.accepts ? "Accepted" : "Rejected", is.id, is.value);
  const auto other = was.other && was.other->is_active() ? index::find_memory(db, was.other->id) : std::nullopt;
  if (other && !other->is_active()) say("It replaces {}: {}", other->id, other->value);
}

// Each takes the store for itself, so that a person who is thinking holds up no dream.
Exit carry_out(const Arguments& arguments, const Decision& decision) {
  index::Store store(index::Access::write);
  const index::Location here = arguments.location(store);
  const index::Run run(store.db(), decision.accepts ? "review accept" : "review reject");
  publish::absorb_all_edits(store, here);
  std::vector<review::ReviewItem> items;
  for (const auto& id : decision.ids) items.push_back(review::find_review_item(store, id));
  Exit exit = Exit::done;
  for (const auto& item : items) {
    if (item.question == review::Question::topic && !decision.accepts) {
      reject_topic(store, item, arguments.json());
      continue;
    }
    const index::Memory memory =
        decision.accepts ? review::accept(store, item, decision.wording, decision.rival) : review::reject(store, item);
    if (decision.accepts && !memory.is_active()) exit = std::max(exit, Exit::refused);
    arguments.json() ? print_json(memory_json(store.db(), memory)) : print_outcome(store.db(), decision, item, memory);
    exit = std::max(exit, publish_change(store, review::reach_of(store, memory, here), arguments.json()));
  }
  return exit;
}

Exit ask_about(const Arguments& arguments, const std::vector<review::ReviewItem>& queue) {
  Exit exit = Exit::done;
  for (size_t index = 0; index < queue.size(); ++index) {
    say("\n{} of {}", index + 1, queue.size());
    print_item(queue[index]);
    const std::span receipts(queue[index].evidence);
    std::ranges::for_each(receipts.last(std::min(receipts.size(), receipts_shown)), print_evidence);
    const bool has_rival = queue[index].memory.standing.reason == index::Reason::contradicts;
    say("[a]ccept  {}[e]dit  [r]eject  [s]kip  [q]uit", has_rival ? "keep [b]oth  " : "");
    char key = 0;
    while (!contains(has_rival ? "abersq" : "aersq", std::string(1, key))) key = read_key().value_or('q');
    if (key == 'q') break;
    Decision decision{
        key != 'r', {queue[index].memory.id}, "", key == 'b' ? review::Rival::keep : review::Rival::replace};
    if (key == 'e') {
      fmt::print("New wording: ");
      decision.wording = trim(read_typed_line());
    }
    if (key != 's' && (key != 'e' || !decision.wording.empty())) exit = std::max(exit, carry_out(arguments, decision));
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
    return carry_out(arguments, {true, {words[1]}, join({words.begin() + 2, words.end()}, " ")});
  if (!contains({"accept", "both", "reject"}, action) || words.size() < 2)
    fail("expected list, accept ID…, both ID…, reject ID… or edit ID TEXT");
  return carry_out(arguments, {action != "reject",
                               {words.begin() + 1, words.end()},
                               "",
                               action == "both" ? review::Rival::keep : review::Rival::replace});
}

const Registration review_command([] {
  return Command{"review",
                 Group::everyday,
                 "Decide on the ten things that are most worth it",
                 "cm review\ncm review accept 3f9a1c\ncm review edit 3f9a1c \"Use pnpm, never npm.\"",
                 {{"[WORDS...]",
                   "list, accept ID…, reject ID…, edit ID TEXT, or both ID… to accept and keep the line that it would "
                   "replace; on a terminal, none asks about each"},
                  {"--limit", "Show this many (default: 10; with --json, all)", "N"},
                  {"--accept", "Publish these", "ID..."},
                  {"--reject", "Forget these", "ID..."},
                  {"--edit", "Publish this one in your own words", "ID TEXT..."}},
                 review_main};
});

}  // namespace
}  // namespace cm::cli
