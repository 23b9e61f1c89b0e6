// Finds what is wrong in the files that an agent loads. docs/rules.md lists the rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agents/instructions.h"
#include "index/runs.h"
#include "tools/regions/references.h"

namespace cm::lint {

enum class LintRule {
  duplicate_reference,
  broken_reference,
  short_reference,
  import_cycle,
  import_depth,
  unbalanced_markers,
  unclosed_fence,
  untidy_region,
  duplicate_rule,
  contradiction,
  missing_path,
  missing_script,
  removed_symbol,
  secret,
  file_size,
  memory_length,
  encoding,
  overruled,
  one_folder,
  long_import,
};
constexpr auto names_of(LintRule /*tag*/) {
  return std::to_array<std::string_view>(
      {"duplicate-reference", "broken-reference", "short-reference", "import-cycle",   "import-depth",
       "unbalanced-markers",  "unclosed-fence",   "untidy-region",   "duplicate-rule", "contradiction",
       "missing-path",        "missing-script",   "removed-symbol",  "secret",         "file-size",
       "memory-length",       "encoding",         "overruled",       "one-folder",     "long-import"});
}

// Those of the setting lint.ignore. Throws for an unknown name.
std::vector<LintRule> rules_named(const Strings& names);

// A change inside a region, which needs no question.
struct LintRepair {
  enum class Kind { remove_item, set_path, tidy };
  Kind kind = Kind::tidy;
  std::string region;
  std::string path;
};

// What the project's conversations show can go.
struct LintSaving {
  int tokens = 0;  // in an average conversation
  std::vector<index::Evidence> evidence;
  std::vector<index::FileChange> changes;  // to a person's own lines, so only after their yes; a new file comes first
};

struct LintFinding {
  Path file;
  std::int64_t line = 0;
  LintRule rule = LintRule::broken_reference;
  std::string message;  // holds no secret
  std::optional<LintRepair> repair;
  std::string why_no_repair;  // where others of its rule have one
  std::optional<LintSaving> saving;

  bool has_proposal() const { return saving && !saving->changes.empty(); }
};
using LintFindings = std::vector<LintFinding>;

// Files to be checked together. Their `content` is what is checked, so it may be an edit that is not saved yet.
struct LintScope {
  index::Store& store;
  Path checkout;
  Settings settings;
  index::Project project;
  std::vector<agents::InstructionFile> files;

  static LintScope of_project(index::Store& store, const index::Location& location);
  // These files and what they import. Throws if one cannot be read.
  static LintScope of_files(index::Store& store, const index::Location& location, const std::vector<Path>& files);

  regions::FileSite site_of(const Path& file) const { return {real_path(file), checkout, store.places, settings}; }
  // A link or an import does not make a file elsewhere, or one that is not prose, ours to change.
  bool may_edit(const agents::InstructionFile& file) const;
  // The user's own files speak of every project, not of this one.
  bool is_about_project(const agents::InstructionFile& file) const;
  // Relative to the project, or to "~".
  std::string name_of(const Path& file) const;
};

// In the order of the files, then by line. With `only`, just that file's findings.
LintFindings lint(const LintScope& scope, const Path& only = {});
// Those, and what takes too long to look for while a person types: removed symbols, and the savings.
LintFindings lint_with_history(const LintScope& scope);
LintFindings savings_in(const LintScope& scope);

// `text` with the repairs of `findings`, which must all be about that text.
std::string repaired(const std::string& text, const LintFindings& findings);

// Whether an agent can have both in its context, other than as the rules of two separate folders.
bool are_loaded_together(const agents::InstructionFile& a, const agents::InstructionFile& b);

// By its extension: Markdown or plain text.
bool is_prose(const Path& file);

Json to_json(const LintFinding& finding);

}  // namespace cm::lint
