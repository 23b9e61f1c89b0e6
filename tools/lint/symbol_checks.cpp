// Symbols that the instructions name, that the code once defined, and that it now holds nowhere.
#include <re2/re2.h>

#include <array>
#include <map>
#include <set>

#include "tools/lint/checks.h"
#include "tools/lint/inventory.h"
#include "tools/lint/mentions.h"

namespace cm::lint {
namespace {

constexpr int commits_searched = 1000;

// A library's function that is no longer called was never ours to remove.
RE2 definition_of(const std::string& names) {
  constexpr std::string_view by_keyword =
      R"(\b(?:def|defp|class|function\*?|fn|func|fun|struct|enum|trait|interface|protocol|actor|type|typealias|module|)"
      R"(record|object|define|macro_rules!) +(?:\([^)]*\) *|self\.|\w+[.:])?(NAME)\b *(?:[^ ,}]|$))";
  constexpr std::string_view as_constant =
      R"(^(?:export |pub(?:\(\w+\))? )?(?:(?:const|static|let|var|val) )?(NAME) *(?::[^=]+)?= *[^= ])";
  constexpr std::string_view as_method =
      R"(^\s*(?:[\w:<>\[\],*&?]+ +)*[*&]?(?:\w+::)*(NAME) *\([^()]*\)(?:[\w :<>\[\],|?]*\{\s*$))";
  return {replace_all(fmt::format("{}|{}|{}", by_keyword, as_constant, as_method), "NAME", names), RE2::Quiet};
}

// For each name that a removed line defines: when that was, and where. The newest comes first in `patches`.
std::map<std::string, std::string> removals_in(std::string_view patches, const std::string& names) {
  static const RE2 no_definition(R"(^\s*(?:import|from|use|if|while|for|switch|return|else|//|/?\*|# )\W|require\()");
  const RE2 definition = definition_of(names);
  std::map<std::string, std::string> removals;
  std::string when = "since the last commit";
  std::string_view file;
  for (const auto line : split_lines(patches)) {
    if (line.starts_with("commit ")) when = "in " + std::string(line);
    if (line.starts_with("--- a/")) file = trim(line.substr(std::string_view("--- a/").size()));
    if (!line.starts_with('-')) continue;
    const std::string code(line.substr(1));
    std::array<std::string, 3> name;
    if (!RE2::PartialMatch(code, definition, name.data(), &name[1], &name[2]) || RE2::PartialMatch(code, no_definition))
      continue;
    removals.emplace(name[0] + name[1] + name[2], fmt::format("from {} {}", file, when));
  }
  return removals;
}

std::map<std::string, std::string> removals_of(const Checkout& checkout, std::set<std::string> symbols) {
  Strings search{"grep", "-IFwoh", "--untracked", "--no-color", "--no-line-number", "--no-column"};
  for (const auto& symbol : symbols) search.insert(search.end(), {"-e", symbol});
  const auto present = checkout.git(in_code(search));
  // Git also fails when it finds nothing. That differs from a search that broke off only if it can read every file.
  if (!present && !checkout.git(in_code({"grep", "-IL", "--untracked", "-F", "-e", *symbols.begin()}))) return {};
  for (const std::string found = present.value_or(""); const auto symbol : split_lines(found))
    symbols.erase(std::string(symbol));
  // A module is named by its file.
  const std::string listing = checkout.git({"ls-files", "-z"}).value_or("");
  for (const auto file : split(listing, '\0')) {
    if (symbols.contains(Path(file).stem()) && is_file(checkout.root / file)) symbols.erase(Path(file).stem());
  }
  if (symbols.empty()) return {};

  const std::string names = join({symbols.begin(), symbols.end()}, "|");
  const auto patches = [&](Strings command) {
    command.insert(command.begin() + 1, {"-p", "-U0", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames",
                                         "--src-prefix=a/", "-G" + names});
    return checkout.git(in_code(std::move(command))).value_or("");
  };
  const std::string oldest = fmt::format("HEAD~{}", commits_searched);
  const std::string range = checkout.git({"rev-parse", "-q", "--verify", oldest}) ? oldest + "..HEAD" : "HEAD";
  return removals_in(
      patches({"diff-index", "HEAD"}) + patches({"log", "--first-parent", "-m", "--format=commit %h of %as", range}),
      names);
}

}  // namespace

void check_symbols(const LintScope& scope, const FileList& files, LintFindings& findings) {
  const auto checkout = Checkout::containing(scope.checkout);
  if (!checkout) return;
  std::map<std::pair<Path, std::string>, std::int64_t> first_lines;
  std::set<std::string> symbols;
  for (const agents::InstructionFile* file : files) {
    if (!scope.is_about_project(*file)) continue;
    for (const auto& [statement, presence] : mentions_in(file->content)) {
      if (presence == Presence::not_claimed) continue;
      for (const auto& symbol : symbols_in(statement)) {
        first_lines.emplace(std::pair(file->file, symbol), statement.line);
        symbols.insert(symbol);
      }
    }
  }
  if (symbols.empty()) return;
  const auto removals = removals_of(*checkout, std::move(symbols));
  for (const auto& [place, line] : first_lines) {
    const auto& [file, symbol] = place;
    if (const auto removal = removals.find(symbol); removal != removals.end())
      findings.push_back(
          {file, line, LintRule::removed_symbol, fmt::format("{} was removed {}", symbol, removal->second)});
  }
}

}  // namespace cm::lint
