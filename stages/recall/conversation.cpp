#include "stages/recall/conversation.h"

#include "agents/agent.h"
#include "agents/bundle.h"
#include "base/process.h"
#include "base/unicode.h"
#include "index/entries.h"
#include "index/sources.h"

namespace cm::recall {
namespace {

constexpr size_t title_bytes = 120;
constexpr int deepest_subagent = 8;  // parents come from transcripts, which could name each other

std::string block_quote(std::string_view text) {
  std::string quote;
  for (const auto line : split_lines(trim(text))) quote.append(line.empty() ? ">" : "> ").append(line).append("\n");
  return quote;
}

std::string code_span(std::string_view text) {
  std::string ticks = "`";
  while (contains(text, ticks)) ticks += '`';
  return fmt::format("{0}{1}{2}{1}{0}", ticks, ticks.size() > 1 ? " " : "", one_line(text));
}

std::string tool_line(const index::Source& source, const index::Turn& turn) {
  std::string_view what = turn.text;
  const bool is_command = turn.kind == index::TurnKind::command;
  if (!is_command && what.starts_with(source.cwd.native() + "/")) what.remove_prefix(source.cwd.native().size() + 1);
  const char* verb = turn.kind == index::TurnKind::write ? "Wrote" : "Read";
  std::string line = fmt::format("- {} {}", is_command ? "Ran" : verb, code_span(what));
  if (turn.went_wrong()) {
    line += fmt::format(" ({})", name_of(turn.outcome));
  }
  if (is_command && !turn.detail.empty()) line += ": " + code_span(turn.detail);
  return line + "\n";
}

std::string message_of(const index::Turn& turn) {
  if (turn.kind == index::TurnKind::interrupt) return "Stopped the agent.\n";
  if (turn.detail.empty() || contains(turn.text, turn.detail)) return block_quote(turn.text);
  if (turn.kind == index::TurnKind::prompt) return block_quote(turn.text) + "\nPasted:\n\n" + block_quote(turn.detail);
  return "In answer to:\n\n" + block_quote(turn.detail) + "\n" + block_quote(turn.text);
}

std::string_view speaker_of(const index::Turn& turn) {
  if (turn.kind == index::TurnKind::brief) return "Brief";
  return turn.is_typed() || turn.kind == index::TurnKind::interrupt ? "User" : "Assistant";
}

}  // namespace

index::Source conversation_of(index::Database& db, index::Source source) {
  for (int depth = 0; depth < deepest_subagent && !source.parent.empty(); ++depth) {
    auto parent = index::find_source(db, source.parent);
    if (!parent || parent->hidden) break;
    source = std::move(*parent);
  }
  return source;
}

std::string title_of(index::Database& db, const index::Source& source) {
  std::string title = source.title;
  if (title.empty()) title = index::find_entry(db, source.id).value_or(index::Entry{}).thesis;
  if (title.empty()) {
    const std::vector<index::Turn> typed = index::typed_turns_of(db, source.id);
    title = typed.empty() ? source.id : typed.front().text;
  }
  return shorten(one_line(title), title_bytes);
}

std::string resume_command(const index::Source& source) {
  const agents::Agent* agent = agents::find_agent(source.kind);
  if (agent == nullptr || agent->resume.empty() || !source.parent.empty() || !is_file(source.file)) return {};
  if (agent->can_resume != nullptr && !agent->can_resume(source.file)) return {};
  // A history file outlives the transcript that the agent needs.
  if (agents::is_bundled(source) && agents::format_of(source.kind)->folders != nullptr) return {};
  // A second file with the same id has "~" and a hash after it.
  const std::string id = source.id.substr(0, source.id.find('~')).substr(source.kind.size() + 1);
  if (id.starts_with('-')) return {};
  const std::string command = agent->resume + shell_quote(id);
  return is_folder(source.cwd) ? fmt::format("cd {} && {}", shell_quote(source.cwd.native()), command) : command;
}

std::string as_markdown(index::Database& db, const index::Source& source, const std::vector<index::Turn>& turns) {
  std::string text = fmt::format(
      "# {}\n\nA record of {}, from {}, in {}{}. Secrets and the output of tools are left out.\n", title_of(db, source),
      code_span(source.id), format_date(source.started), code_span(source.cwd.native()),
      source.branch.empty() ? "" : " on the branch " + code_span(source.branch));
  std::string_view speaker;
  bool is_in_list = false;
  for (const auto& turn : turns) {
    if (speaker_of(turn) != speaker) {
      speaker = speaker_of(turn);
      text += fmt::format("\n## {}\n", speaker);
      is_in_list = false;
    }
    const bool is_tool = turn.kind == index::TurnKind::command || turn.is_of_a_file();
    if (!is_tool || !is_in_list) text += "\n";
    text += is_tool ? tool_line(source, turn) : message_of(turn);
    is_in_list = is_tool;
  }
  const std::vector<index::Source> subagents = index::children_of(db, source.id);
  if (!subagents.empty()) text += "\n## Subagents\n\n";
  for (const auto& subagent : subagents) text += "- " + code_span(subagent.id) + "\n";
  return text;
}

}  // namespace cm::recall
