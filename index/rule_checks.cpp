#include "index/rule_checks.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/files.h"
#include "base/resources.h"
#include "text/command_line.h"
#include "text/cues.h"
#include "text/redact.h"
#include "text/search_terms.h"
#include "text/statements.h"

namespace cm::index {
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

// The first group of each match, with the text that follows the match.
std::vector<std::pair<std::string, std::string_view>> all_cues(std::string_view name, std::string_view rule) {
  std::vector<std::pair<std::string, std::string_view>> found;
  while (const auto match = text::find_cue(name, rule)) {
    rule.remove_prefix(static_cast<size_t>(match->whole.data() - rule.data()) + match->whole.size());
    found.emplace_back(match->first_group(), rule);
  }
  return found;
}

struct Forbidden {
  std::string command;
  size_t at = 0;  // in the rule
};

// To deny `pytest` under "never `pytest`; use `python -m pytest`" would leave the agent no way.
std::vector<Forbidden> without_those_advised(const std::vector<Forbidden>& commands, std::string_view rule) {
  std::vector<Forbidden> kept = commands;
  for (const auto& found : all_cues("advised_command", rule)) {
    if (std::ranges::count(commands, found.first, &Forbidden::command) > 0) continue;
    const text::CommandLine advised(found.first);
    std::erase_if(kept, [&](const Forbidden& one) { return advised.runs(one.command, {}, rule); });
  }
  return kept;
}

// The commands that a rule speaks against, on whatever condition: "npm" and "yarn" in "pnpm, never npm or yarn".
std::vector<Forbidden> commands_forbidden_by(std::string_view rule) {
  static const RE2 cue("(?i)(?:" + join(list_resource("data/search/guard_cues.txt"), "|") + ") ");
  static const RE2 quoted("`([^`]+)`");
  static const RE2 bare(R"(([a-z](?:[\w+/-]|\.\w)*(?: (?:[\w+/=-]|\.\w)+)*))");
  static const RE2 further(",? (?:or|nor) ");
  std::vector<Forbidden> commands;
  for (re2::StringPiece rest(rule); RE2::FindAndConsume(&rest, cue);) {
    do {
      std::string command;
      size_t at = rule.size() - rest.size();
      if (re2::StringPiece ahead = rest; RE2::Consume(&ahead, bare, &command)) {
        command = command_at_start(command);
        const bool is_verb =
            text::has_cue("verb_follows", rule.substr(0, at)) && !text::has_cue("program_in_prose", command);
        if (is_verb) break;
        rest.remove_prefix(command.size());
      } else if (RE2::Consume(&rest, quoted, &command)) {
        ++at;
      }
      if (!command.empty() && std::ranges::count(commands, command, &Forbidden::command) == 0)
        commands.push_back({command, at});
    } while (RE2::Consume(&rest, further));
  }
  return without_those_advised(commands, rule);
}

Strings paths_named_in(std::string_view rule) {
  const auto kind = text::find_cue("changed_files", rule);
  if (!kind) return {};
  const std::string globs = text::rewrite_by_cues("file_globs", std::string(kind->first_group()));
  const auto views = split(globs, ',');
  return {views.begin(), views.end()};
}

std::vector<Check> requirements_in(std::string_view rule, CheckKind kind) {
  const Strings paths = paths_named_in(rule);
  if (text::has_cue("loose_requirement", rule) || (paths.empty() && text::has_cue("limited_requirement", rule)))
    return {};
  const std::vector<Forbidden> forbidden = commands_forbidden_by(rule);
  std::vector<Check> checks;
  for (const auto& [commands, rest] : all_cues("required_command", rule)) {
    const std::string steps = replace_all(commands, "&&", ";");
    for (const auto step : split(steps, ';')) {
      if (text::has_cue("program_in_code", trim(step)) && !trim(step).starts_with("git commit") &&
          std::ranges::count(forbidden, trim(step), &Forbidden::command) == 0)
        checks.push_back({.kind = kind, .command = std::string(trim(step)), .paths = paths});
    }
  }
  return checks;
}

// "in `web/`", "on Fridays" or "for the backend", which limit a ban.
bool names_a_setting(std::string_view words) {
  static const RE2 everywhere(R"((?i)\bin (?:this|our|the) (?:repo\w*|project|codebase))");
  static const RE2 setting(R"((?i)(?:^|\s)(?:(?:in|on|under|within|outside|against) \S|)"
                           R"(for (?:the )?(?:\S*/|front-?end|back-?end|server|client|web|docs|legacy|scripts)))");
  std::string text(words);
  RE2::GlobalReplace(&text, everywhere, "");
  return RE2::PartialMatch(text, setting);
}

// Whether nothing limits the ban of what stands between these two parts of a rule.
bool is_outright(std::string_view lead, std::string_view rest) {
  static const RE2 alternatives(R"(^`?(,? n?or (?:`[^`]*`|[^.;:,`])*|, `[^.;:]*))");
  if (const size_t stop = lead.rfind(". "); stop != std::string_view::npos) lead.remove_prefix(stop + 1);
  std::string further;
  RE2::PartialMatch(rest, alternatives, &further);
  return text::has_cue("ban_ends", rest) && !names_a_setting(lead) && !names_a_setting(further);
}

std::vector<Check> flagged_code_in(std::string_view rule) {
  static const RE2 anywhere(R"(^ in (?:the |our |any |committed |new )?code\b)");
  static const RE2 in_paths(R"(^ (?:in|under) `(?:\./)?([^` ]*[/*][^` ]*)`)");
  std::vector<Check> checks;
  for (const auto& [code, after] : all_cues("forbidden_code", rule)) {
    re2::StringPiece rest(after);
    std::string path;
    if (!RE2::Consume(&rest, anywhere)) RE2::Consume(&rest, in_paths, &path);
    if (text::has_cue("program_in_code", code) ||
        !is_outright(rule.substr(0, rule.size() - after.size()), {rest.data(), rest.size()}))
      continue;
    checks.push_back({.kind = CheckKind::flag_edit,
                      .paths = path.empty() ? Strings() : Strings{path},
                      .text = text::rewrite_by_cues("code_start", code)});
  }
  return checks;
}

std::vector<Check> denied_commands_in(std::string_view rule, Programs programs) {
  Strings code;
  for (const auto& found : all_cues("forbidden_code", rule)) code.push_back(found.first);
  std::vector<Check> checks;
  for (const auto& [named, at] : commands_forbidden_by(rule)) {
    const bool is_quoted = rule[at - 1] == '`';
    const std::string command = is_quoted ? named : text::rewrite_by_cues("bare_command", named);
    const bool is_program = text::has_cue(is_quoted ? "program_in_code" : "program_in_prose", command) ||
                            (programs == Programs::any && !contains(code, named));
    if (is_program && is_outright(rule.substr(0, at), rule.substr(at + command.size())))
      checks.push_back({.command = command});
  }
  return checks;
}

std::vector<Check> rival_installs_of(const std::string& chosen, std::string_view rule, const Strings& other_rules) {
  static const Strings languages = list_resource("data/checks/installs.txt");
  constexpr std::string_view unless = " unless ";
  std::vector<Check> checks;
  for (const auto& installs : languages) {
    if (!contains(", " + installs, ", " + chosen + " ")) continue;
    for (const auto listed : split(installs, ',')) {
      const std::string entry = replace_all(trim(listed), "CHOSEN", chosen);
      const size_t mark = entry.find(unless);
      const std::string command = entry.substr(0, mark);
      const std::string passes = mark == std::string::npos ? "" : entry.substr(mark + unless.size());
      const RE2 program("(?i)\\b" + command.substr(0, command.find(' ')) + "\\b");
      const auto names_it = [&](std::string_view other) { return RE2::PartialMatch(std::string(other), program); };
      if (!names_it(rule) && std::ranges::none_of(other_rules, names_it))
        checks.push_back({.command = command, .text = passes});
    }
  }
  return checks;
}

std::vector<Check> bans_in(std::string_view rule, const Strings& other_rules, Programs programs) {
  std::vector<Check> checks = denied_commands_in(rule, programs);
  if (const auto chosen = checks.empty() ? text::find_cue("chosen_installer", rule) : std::nullopt)
    checks = rival_installs_of(ascii_lower(chosen->first_group()), rule, other_rules);
  for (auto [path, rest] : all_cues("protected_path", rule)) {
    if (path.starts_with("./")) path.erase(0, 2);
    // A name alone holds in every folder.
    const bool is_bare_name = !contains(path, "/") && !path.starts_with('*');
    if (is_outright("", rest))
      checks.push_back(
          {.kind = CheckKind::deny_edit, .paths = is_bare_name ? Strings{path, "*/" + path} : Strings{path}});
  }
  std::ranges::move(flagged_code_in(rule), std::back_inserter(checks));
  return checks;
}

}  // namespace

std::vector<Check> checks_in(std::string_view rule, const Strings& other_rules, Programs programs) {
  const std::string plain = text::rewrite_by_cues("plain_rule", one_line(rule));
  if (text::has_cue("banning_label", plain) && commands_forbidden_by(plain).empty()) return {};
  if (text::has_cue("before_commit", plain)) return requirements_in(plain, CheckKind::before_commit);
  if (text::has_cue("before_stop", plain)) return requirements_in(plain, CheckKind::before_stop);
  if (text::has_cue("limited_ban", plain)) return {};
  std::vector<Check> checks = bans_in(plain, other_rules, programs);
  for (Check& check : checks) check.rule = rule;
  return checks;
}

bool has_lapsed(const Check& check) {
  const auto content = check.file.empty() ? std::nullopt : read_if_exists(check.file);
  if (!content) return !check.file.empty() && is_folder(Path(check.file).parent_path());
  const std::vector<text::Statement> lines = text::statements_of(*content);
  if (std::ranges::count(lines, check.rule, &text::Statement::text) > 0) return false;
  const auto does_the_same = [&](const Check& other) {
    return other.kind == check.kind && other.command == check.command && other.paths == check.paths &&
           other.text == check.text;
  };
  return std::ranges::none_of(lines, [&](const text::Statement& line) {
    if (contains(check.rule, "[REDACTED") && text::redact(line.text) == check.rule) return true;
    return std::ranges::any_of(checks_in(line.text), does_the_same);
  });
}

}  // namespace cm::index
