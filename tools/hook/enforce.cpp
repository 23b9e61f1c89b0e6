#include "tools/hook/enforce.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/git.h"
#include "index/rule_checks.h"
#include "index/usage.h"
#include "index/watch.h"
#include "text/shell.h"

namespace cm::hook {
namespace {

using Marks = std::set<std::string>;

// Stands among the ids while a stop would be held back, so that other stops need not open the store.
constexpr const char* stop_mark = "stop";

// "+ID" and "-ID", only ever appended, since the hooks of parallel calls run at once. Subagents share it.
Path marks_file(const HookCall& call, const Traces& traces) {
  return traces.passing_file("checks", call.source());
}

Marks read_marks(const Path& file) {
  Marks marks;
  const std::string lines = read_if_exists(file).value_or("");
  for (const auto line : split_lines(lines)) {
    if (line.starts_with('+')) marks.emplace(line.substr(1));
    if (line.starts_with('-')) marks.erase(std::string(line.substr(1)));
  }
  return marks;
}

std::string changes_between(const Marks& before, const Marks& after) {
  std::string lines;
  for (const auto& id : before) {
    if (!after.contains(id)) lines += "-" + id + "\n";
  }
  for (const auto& id : after) {
    if (!before.contains(id)) lines += "+" + id + "\n";
  }
  return lines;
}

Marks marks_of(const index::Watch& watch) {
  Marks marks = watch.marked();
  marks.erase(stop_mark);
  if (!index::Watch(watch).stop().empty()) marks.insert(stop_mark);
  return marks;
}

bool holds_once(const index::Check* check) {
  return check->kind >= index::CheckKind::before_commit;
}

std::string reason_for(const index::Check& check) {
  if (!holds_once(&check)) return fmt::format("The user's guard {}. The rule: {}\n", describe(check), check.rule);
  if (check.kind == index::CheckKind::remind)
    return fmt::format("The user's guard held this back once. See that you follow this rule, then run it again: {}\n",
                       check.rule);
  return fmt::format("The user's guard held this back once: `{}` has not run since your last edit. The rule: {}\n",
                     check.command, check.rule);
}

bool is_in_repository_of(const Path& checkout, const Path& path) {
  if (path_in_checkout(path, checkout)) return true;
  const auto ours = Checkout::containing(checkout);
  const auto theirs = Checkout::containing(real_path(path));
  return ours && theirs && real_path(ours->common_folder) == real_path(theirs->common_folder);
}

index::Watch::Fired fired_by(const HookCall& call, index::Watch& watch, const Path& checkout) {
  if (call.may_be_held) return watch.stop();
  if (!call.command.empty()) {
    const std::string here = text::without_commands_elsewhere(
        call.command, call.cwd, [&](const Path& path) { return is_in_repository_of(checkout, path); });
    return watch.command(text::CommandLine(call.command), text::CommandLine(here));
  }
  std::vector<index::Watch::Edit> edits;
  for (const auto& edit : call.edits) {
    const auto file = path_in_checkout(edit.file, checkout);
    if (!file) continue;
    // After the tool has run, the old text is gone.
    const bool reads_old_text =
        edit.replaces_file && call.moment == Moment::before_tool && watch.counts_text() && is_file(edit.file);
    edits.push_back({*file, edit.added, reads_old_text ? read_file(edit.file) : edit.removed});
  }
  return watch.edits(edits);
}

}  // namespace

bool may_hold_stop(const HookCall& call, const Traces& traces) {
  return call.may_be_held && read_marks(marks_file(call, traces)).contains(stop_mark);
}

Ruling enforce(const HookCall& call, const Traces& traces, index::Database& db, index::RowId project,
               const Path& checkout) {
  if (!call.may_be_held && call.command.empty() && call.edits.empty()) return {};
  std::vector<index::Check> checks = index::list_checks(db, project);
  if (checks.empty()) return {};
  const Path file = marks_file(call, traces);
  const Marks marks = read_marks(file);
  index::Watch watch(checks, marks);
  index::Watch::Fired fired = fired_by(call, watch, checkout);
  // Only a check that fires is worth reading a file for.
  if (std::ranges::any_of(fired, [](const index::Check* check) { return index::has_lapsed(*check); })) {
    std::erase_if(checks, index::has_lapsed);
    watch = index::Watch(checks, marks);
    fired = fired_by(call, watch, checkout);
  }
  if (const std::string changes = changes_between(marks, marks_of(watch)); !changes.empty()) {
    traces.append(file, changes);
    // On a full disk it would hold the call back for ever.
    if (!fired.empty() && read_marks(file) == marks) std::erase_if(fired, holds_once);
  }
  if (fired.empty()) return {};
  std::string reason;
  Strings used;
  for (const index::Check* check : fired) {
    reason += reason_for(*check);
    if (!check->memory.empty()) used.push_back(check->memory);
  }
  // One call counts once for each rule.
  std::set<std::string> rules;
  for (const index::Check* check : fired) {
    if (rules.insert(check->rule).second) used.push_back(check->id);
  }
  index::note_use(traces.data_folder(), used, index::Use::hit);
  if (call.may_be_held) return {Json::object({{"decision", "block"}, {"reason", in_our_tags(reason)}})};
  if (call.moment != Moment::before_tool || fired.front()->kind == index::CheckKind::flag_edit) return {.note = reason};
  return {call.agent->hooks.denial(call.event, trim(reason))};
}

std::optional<std::string> path_in_checkout(const Path& file, const Path& checkout) {
  const Path real = is_within(file, checkout) ? file : real_path(file);
  if (!is_within(real, checkout)) return std::nullopt;
  return real.lexically_relative(checkout).native();
}

}  // namespace cm::hook
