// Paths and scripts that the instructions name and the checkout no longer has.
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/git.h"
#include "base/resources.h"
#include "base/unicode.h"
#include "text/statements.h"
#include "tools/lint/checks.h"
#include "tools/lint/inventory.h"
#include "tools/regions/document.h"

namespace cm::lint {
namespace {

// A sentence that forbids a file, gives an example or tells how to make it does not say that it exists.
bool may_name_what_is_absent(const text::Statement& statement) {
  static const RE2 cues(R"((?i)(?:^|\PL)(?:)" + join(list_resource("data/lint/absence_cues.txt"), "|") +
                        R"()(?:\PL|$))");
  static const RE2 code("`[^`]*`");
  std::string words = to_valid_utf8(statement.kind == text::StatementKind::code ? statement.lead : statement.text);
  RE2::GlobalReplace(&words, code, " ");
  return RE2::PartialMatch(words, cues);
}

Strings captures(std::string_view text, const RE2& pattern) {
  Strings found;
  re2::StringPiece rest(text.data(), text.size());
  for (std::string capture; RE2::FindAndConsume(&rest, pattern, &capture);) found.push_back(capture);
  return found;
}

Strings code_in(const text::Statement& statement) {
  static const RE2 span("`([^`]+)`");
  return statement.kind == text::StatementKind::code ? Strings{statement.text} : captures(statement.text, span);
}

Strings paths_in(const text::Statement& statement) {
  static const RE2 link(R"(\]\(([^)#?\s]+)[^)]*\))");
  static const RE2 plain_path(R"(([\pL\pN_.][\pL\pN_./-]*)(?::\d+)?)");
  static const RE2 script_call(R"(^(?:\$ )?(?:(?:bash|sh|python3?|node) |\./)([\w./-]+/[\w.-]+)(?:\s|$))");
  static const RE2 placeholder(R"((?i)(?:^|[/_.-])(?:)" + join(list_resource("data/lint/placeholders.txt"), "|") +
                               R"()(?:[/_.-]|$)|\.\.\.)");
  Strings words = statement.kind == text::StatementKind::code ? Strings() : captures(statement.text, link);
  for (const auto& code : code_in(statement)) {
    std::string script;
    if (RE2::PartialMatch(code, script_call, &script)) words.push_back(script);
    if (script.empty() && statement.kind != text::StatementKind::code) words.push_back(code);
  }
  Strings paths;
  for (const auto& word : words) {
    std::string path;
    if (!RE2::FullMatch(word, plain_path, &path) || RE2::PartialMatch(path, placeholder)) continue;
    if (has_file_extension(path) || path.ends_with('/') || (path.starts_with("./") && contains(path.substr(2), "/")))
      paths.push_back(path);
  }
  return paths;
}

void check_scripts(Inventory& inventory, const Path& file, const text::Statement& statement, LintFindings& findings) {
  static const RE2 call(R"((?:^|&& |\$ )(?:(?:npm|pnpm|yarn|bun) (run)|(make|just)) ([a-zA-Z][\w:-]*)(?:\s|$))");
  for (const auto& code : code_in(statement)) {
    re2::StringPiece rest(code);
    for (std::string run, tool, name; RE2::FindAndConsume(&rest, call, &run, &tool, &name);) {
      const Runner runner = !run.empty() ? Runner::package_json : tool == "make" ? Runner::make : Runner::just;
      if (!inventory.lacks_script(runner, name)) continue;
      findings.push_back(
          {file, statement.line, LintRule::missing_script, fmt::format("no {} defines \"{}\"", name_of(runner), name)});
    }
  }
}

std::set<std::int64_t> reference_lines(const agents::InstructionFile& file) {
  std::set<std::int64_t> lines;
  const regions::Document document(file.content);
  for (const auto& region : document.regions()) {
    for (const auto& item : region.items) {
      if (item.is_reference()) lines.insert(static_cast<std::int64_t>(item.first) + 1);
    }
  }
  return lines;
}

}  // namespace

void check_against_checkout(const LintScope& scope, const FileList& files, LintFindings& findings) {
  Inventory inventory(scope.checkout);
  for (const agents::InstructionFile* file : files) {
    // The user's own files speak of every project, not of this one.
    if (!is_within(file->file, scope.checkout) && file->reason != agents::LoadReason::auto_memory) continue;
    if (file->reason == agents::LoadReason::user ||
        is_within(file->file,
                  agents::lead_agent().home(scope.store.places) / agents::lead_agent().writing.user_rules_folder))
      continue;
    const std::set<std::int64_t> checked_as_references = reference_lines(*file);
    std::set<std::string> reported;
    for (const auto& statement : text::statements_of(file->content)) {
      if (checked_as_references.contains(statement.line) || may_name_what_is_absent(statement)) continue;
      check_scripts(inventory, file->file, statement, findings);
      for (const auto& path : paths_in(statement)) {
        if (!reported.insert(path).second || !inventory.has_lost(path, file->file.parent_path())) continue;
        findings.push_back(
            {file->file, statement.line, LintRule::missing_path, fmt::format("{} does not exist", path)});
      }
    }
  }
}

}  // namespace cm::lint
