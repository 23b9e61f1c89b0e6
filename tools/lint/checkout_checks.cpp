// Paths and scripts that the instructions name and the checkout no longer has.
#include <re2/re2.h>

#include <set>

#include "tools/lint/checks.h"
#include "tools/lint/inventory.h"
#include "tools/lint/mentions.h"
#include "tools/regions/document.h"

namespace cm::lint {
namespace {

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
    if (!scope.is_about_project(*file)) continue;
    const std::set<std::int64_t> checked_as_references = reference_lines(*file);
    std::set<std::string> reported;
    for (const auto& [statement, presence] : mentions_in(file->content)) {
      if (checked_as_references.contains(statement.line) || presence == Presence::not_claimed) continue;
      if (presence == Presence::claimed) check_scripts(inventory, file->file, statement, findings);
      for (const auto& path : paths_in(statement)) {
        if (reported.contains(path)) continue;
        const Loss loss = inventory.loss_of(path, file->file.parent_path());
        if (loss == Loss::none || (loss == Loss::likely && presence != Presence::claimed)) continue;
        reported.insert(path);
        findings.push_back(
            {file->file, statement.line, LintRule::missing_path, fmt::format("{} does not exist", path)});
      }
    }
  }
}

}  // namespace cm::lint
