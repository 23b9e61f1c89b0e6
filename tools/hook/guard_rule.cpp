#include "tools/hook/guard_rule.h"

#include <re2/re2.h>

#include "base/resources.h"
#include "text/search_terms.h"

namespace cm::hook {
namespace {

// Without backticks, a command ends where the sentence goes on: "git push --force" in "git push --force on main".
std::string command_at_start(std::string_view phrase) {
  text::SearchAnalyser analyser;
  Strings words;
  for (const auto word : split(phrase, ' ')) {
    if (word.empty() || (!word.starts_with('-') && analyser.term_of(word).empty())) break;
    words.emplace_back(word);
  }
  return join(words, " ");
}

}  // namespace

Strings commands_forbidden_by(std::string_view rule) {
  static const RE2 cue("(?i)(?:" + join(list_resource("data/search/guard_cues.txt"), "|") + ") ");
  static const RE2 quoted("`([^`]+)`");
  static const RE2 bare(R"(([a-z](?:[\w+/-]|\.\w)*(?: (?:[\w+/=-]|\.\w)+)*))");
  static const RE2 further(",? (?:or|nor) ");
  const std::string text = one_line(rule);
  Strings commands;
  for (re2::StringPiece rest(text); RE2::FindAndConsume(&rest, cue);) {
    do {
      std::string command;
      if (re2::StringPiece ahead = rest; RE2::Consume(&ahead, bare, &command)) {
        command = command_at_start(command);
        rest.remove_prefix(command.size());
      } else {
        RE2::Consume(&rest, quoted, &command);
      }
      if (!command.empty() && !contains(commands, command)) commands.push_back(command);
    } while (RE2::Consume(&rest, further));
  }
  return commands;
}

}  // namespace cm::hook
