#include <algorithm>

#include "base/error.h"
#include "index/record_json.h"
#include "stages/review/by_hand.h"
#include "stages/review/queue.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

struct Decision {
  bool accepts = false;
  Strings ids;
  std::string wording;
};

void print_item(const review::ReviewItem& item) {
  if (item.is_idea())
    return say("{}  {}: {}\n  {}", item.memory.id, item.memory.key, item.memory.value, item.memory.reason);
  print_memory(item.memory);
  say("  {}, confidence {:.2f}: {}", name_of(item.question), item.memory.confidence, item.memory.reason);
}

Exit settle_idea(index::Store& store, const review::ReviewItem& item, bool accepts, bool json) {
  const mine::Ruled ruled = review::rule_on(store, item, accepts ? mine::Ruling::accept : mine::Ruling::reject);
  json ? print_json(to_json(ruled.judgement)
                        .set("id", item.memory.id)
                        .set("kind", name_of(item.question))
                        .set("file", index::text_or_null(ruled.file.native())))
       : print_line(ruled.summary);
  return ruled.judgement.allows() ? Exit::done : Exit::refused;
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
    if (item.is_idea() && decision.wording.empty()) {
      exit = std::max(exit, settle_idea(store, item, decision.accepts, arguments.json()));
      continue;
    }
    const index::Memory memory =
        decision.accepts ? review::accept(store, item, decision.wording) : review::reject(store, item);
    arguments.json() ? print_json(memory_json(store.db(), memory))
                     : say("{} {}: {}", decision.accepts ? "Accepted" : "Rejected", memory.id, memory.value);
    exit = std::max(exit, publish_change(store, review::reach_of(store, memory, here), arguments.json()));
  }
  return exit;
}

Exit ask_about(const Arguments& arguments, const std::vector<review::ReviewItem>& queue) {
  Exit exit = Exit::done;
  for (size_t index = 0; index < queue.size(); ++index) {
    say("\n{} of {}", index + 1, queue.size());
    print_item(queue[index]);
    std::ranges::for_each(queue[index].evidence, print_evidence);
    say("[a]ccept  [e]dit  [r]eject  [s]kip  [q]uit");
    char key = 0;
    while (!contains("aersq", std::string(1, key))) key = read_key().value_or('q');
    if (key == 'q') break;
    Decision decision{key != 'r', {queue[index].memory.id}};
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
    queue = review::review_queue(store, arguments.selected_project(store));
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
  if ((action != "accept" && action != "reject") || words.size() < 2)
    fail("expected list, accept ID…, reject ID… or edit ID TEXT");
  return carry_out(arguments, {action == "accept", {words.begin() + 1, words.end()}});
}

const Registration review_command([] {
  return Command{"review",
                 Group::everyday,
                 "Decide on what waits: the pool, conflicts, skills and blocked duplicates",
                 "cm review\ncm review accept 3f9a1c\ncm review edit 3f9a1c \"Use pnpm, never npm.\"",
                 {{"[WORDS...]", "list, accept ID…, reject ID… or edit ID TEXT; on a terminal, none asks about each"},
                  {"--accept", "Publish these", "ID..."},
                  {"--reject", "Forget these", "ID..."},
                  {"--edit", "Publish this one in your own words", "ID TEXT..."}},
                 review_main};
});

}  // namespace
}  // namespace cm::cli
