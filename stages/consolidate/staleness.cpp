#include "stages/consolidate/staleness.h"

#include <re2/re2.h>

#include "base/error.h"
#include "base/resources.h"
#include "base/strings.h"
#include "index/memories.h"
#include "stages/consolidate/default_branch.h"

namespace cm::consolidate {
namespace {

struct Loss {
  std::string name;
  Time time = 0;
};

RE2 any_of_list(std::string_view list, std::string_view before, std::string_view after) {
  Strings choices;
  for (const auto& cue : list_resource(list)) {
    const bool is_word = is_ascii(cue.front());
    choices.push_back(fmt::format("{}{}{}", is_word && !contains(cue, "'") ? R"(\b)" : "", RE2::QuoteMeta(cue),
                                  is_word ? R"(\b)" : ""));
  }
  return {fmt::format("(?i){}({}){}", before, join(choices, "|"), after)};
}

bool is_said_to_be_absent(const std::string& before, const std::string& after) {
  static const RE2 leads = any_of_list("data/consolidate/absence.txt", "", R"((\s+[^\s,;:]+){0,2}\s*`?$)");
  static const RE2 follows = any_of_list("data/consolidate/absence_after.txt", R"(^[^,;.]{0,8})", "");
  return RE2::PartialMatch(before, leads) || RE2::PartialMatch(after, follows);
}

std::optional<Loss> lost_path(std::string_view word, const Removals& removals, const Checkout& checkout) {
  const bool looks_like_path = contains(word, "/") || contains(word, ".");
  if (word.starts_with("./")) word.remove_prefix(2);
  if (word.ends_with('/')) word.remove_suffix(1);
  const auto found = removals.paths.find(word);
  if (!looks_like_path || found == removals.paths.end()) return std::nullopt;
  // Taken out of git, but still made or kept on disk.
  if (checkout.has_rule_to_ignore(found->first)) return std::nullopt;
  return Loss{found->first, found->second};
}

std::optional<Loss> first_loss(const index::Memory& memory, const Removals& removals, const Checkout& checkout) {
  static const RE2 token(R"(([@\w./:-]*[\w/]))");
  static const Strings runners = list_resource("data/consolidate/script_runners.txt");
  static const Strings dependency_cues = list_resource("data/consolidate/dependency_cues.txt");
  for (const auto& pattern : memory.paths) {
    auto loss = lost_path(pattern.substr(0, pattern.find_first_of("*?{[")), removals, checkout);
    if (loss && memory.paths.size() == 1) return loss;
  }
  re2::StringPiece rest(memory.value);
  std::string previous;
  for (std::string word; RE2::FindAndConsume(&rest, token, &word); previous = ascii_lower(word)) {
    const std::string before = memory.value.substr(0, memory.value.size() - rest.size() - word.size());
    std::optional<Loss> loss = lost_path(word, removals, checkout);
    const auto look_in = [&](const auto& names) {
      if (const auto found = names.find(ascii_lower(word)); found != names.end()) loss = Loss{word, found->second};
    };
    if (contains(runners, previous)) look_in(removals.scripts);
    if (contains(dependency_cues, previous) || before.ends_with('`')) look_in(removals.dependencies);
    if (loss && !is_said_to_be_absent(before, std::string(rest))) return loss;
  }
  return std::nullopt;
}

}  // namespace

void check_against_repository(index::Store& store, const index::Location& location, const std::string& tip) {
  const auto checkout = Checkout::containing(location.checkout);
  const auto removals = checkout ? removals_on(*checkout, tip) : std::nullopt;
  if (!removals) return;
  for (const auto& memory : index::list_memories(store.db(), location.project.id)) {
    const auto loss = memory.scope == index::Scope::global ? std::nullopt : first_loss(memory, *removals, *checkout);
    if (loss) {
      // git's times are whole seconds.
      index::note_absence(store.db(), {memory.id, index::Reason::name_deleted, loss->name, loss->time + one_second});
    } else {
      index::clear_absence(store.db(), memory.id, index::Reason::name_deleted);
    }
  }
}

}  // namespace cm::consolidate
