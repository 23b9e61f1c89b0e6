#include "stages/review/remedies.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.h"
#include "index/record_json.h"
#include "text/cues.h"
#include "text/publishable.h"

namespace cm::review {
namespace {

constexpr size_t examples_shown = 3;
constexpr std::string_view emphasis = "IMPORTANT: ";

// A rule that no hook can test may still name the command at which it matters.
std::vector<index::Check> checks_to_offer(const LoadedRule& rule) {
  if (!rule.possible.empty()) return rule.possible;
  const std::string command = text::rewrite_by_cues("rule_moment", rule.text);
  if (command == rule.text) return {};
  return {{.kind = index::CheckKind::remind, .command = command}};
}

std::optional<Remedy> check_remedy(const LoadedRule& rule, Replay& replay) {
  if (!rule.enforced.empty()) return std::nullopt;
  Remedy remedy{.checks = checks_to_offer(rule)};
  for (auto& check : remedy.checks) {
    check.project = rule.memory && rule.memory->scope == index::Scope::global ? 0 : rule.location.project.id;
    check.rule = rule.text;
    check.memory = rule.memory ? rule.memory->id : "";
    check.file = rule.memory ? "" : rule.line.file.native();
  }
  for (auto& firing : replay.firings_of(remedy.checks)) remedy.firings.push_back(std::move(firing.act));
  if (rule.possible.empty() && remedy.firings.empty()) return std::nullopt;
  return remedy;
}

std::optional<Remedy> wording_remedy(const LoadedRule& rule) {
  const text::Statement& statement = rule.line.statement;
  const bool is_prose = statement.kind <= text::StatementKind::bullet && statement.last_line <= statement.line;
  if (!is_prose || rule.text != statement.text || contains(rule.text, "IMPORTANT")) return std::nullopt;
  const std::string wording = std::string(emphasis) + rule.text;
  if (wording.size() > text::longest_value) return std::nullopt;
  return Remedy{.kind = RemedyKind::word, .wording = wording};
}

// The deepest folder that holds all that was written in these conversations.
Path folder_worked_in(const std::set<const index::Source*>& conversations, Replay& replay) {
  std::optional<Path> common;
  for (const index::Source* conversation : conversations) {
    const std::set<std::string> files = replay.files_written_in(*conversation);
    if (files.empty()) return {};
    for (const Path file : files) {
      if (!common) common = file.parent_path();
      while (!common->empty() && !is_within(file, *common)) common = common->parent_path();
    }
  }
  return common.value_or(Path());
}

// An own line may be a colleague's too, and a path rule of ours would reach only this person.
std::optional<Remedy> move_remedy(const LoadedRule& rule, const Lapses& lapses, Replay& replay) {
  if (!rule.memory || rule.memory->scope != index::Scope::project || !rule.possible.empty()) return std::nullopt;
  std::set<const index::Source*> conversations;
  for (const auto& repeat : lapses.repeats) conversations.insert(replay.conversation_of(repeat.source));
  const Path folder = conversations.size() < 2 ? Path() : folder_worked_in(conversations, replay);
  if (folder.empty()) return std::nullopt;
  const auto works_elsewhere = [&](const index::Source& conversation) {
    const std::set<std::string> files = replay.files_written_in(conversation);
    return !files.empty() && std::ranges::none_of(files, [&](const auto& file) { return is_within(file, folder); });
  };
  if (std::ranges::count_if(replay.conversations(), works_elsewhere) < std::ssize(conversations)) return std::nullopt;
  return Remedy{.kind = RemedyKind::move, .paths = {folder.native() + "/**"}};
}

}  // namespace

std::vector<Remedy> remedies_for(const LoadedRule& rule, const Lapses& lapses, Replay& replay) {
  std::vector<Remedy> remedies;
  for (const auto& remedy : {check_remedy(rule, replay), move_remedy(rule, lapses, replay), wording_remedy(rule)}) {
    if (remedy) remedies.push_back(*remedy);
  }
  return remedies;
}

std::span<const index::Evidence> examples_of(const Remedy& remedy) {
  return last_few(remedy.firings, examples_shown);
}

std::string describe(const Remedy& remedy) {
  if (remedy.kind == RemedyKind::word) return fmt::format("The line becomes \"{}\"", remedy.wording);
  if (remedy.kind == RemedyKind::move)
    return fmt::format("It is loaded when the agent works on {}, and only then.", join(remedy.paths, ", "));
  Strings deeds;
  for (const auto& check : remedy.checks) deeds.push_back(describe(check));
  return fmt::format("A hook {}. It would have fired {}.", join(deeds, ", and "),
                     count_of(std::ssize(remedy.firings), "time"));
}

Json to_json(const Remedy& remedy) {
  return Json::object({{"kind", name_of(remedy.kind)},
                       {"text", describe(remedy)},
                       {"checks", Json::array_of(remedy.checks)},
                       {"fired", remedy.firings.size()},
                       {"examples", Json::array_of(examples_of(remedy))},
                       {"wording", index::text_or_null(remedy.wording)},
                       {"paths", remedy.paths}});
}

}  // namespace cm::review
