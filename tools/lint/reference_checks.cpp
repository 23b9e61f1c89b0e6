// References that are repeated, lead nowhere, or lead round in a circle.
#include <algorithm>
#include <map>

#include "text/markdown.h"
#include "tools/lint/checks.h"
#include "tools/lint/inventory.h"
#include "tools/regions/document.h"

namespace cm::lint {
namespace {

struct Reference {
  std::string target;
  std::int64_t line = 0;
  bool is_import = true;
  std::string region;  // set if the reference is a whole item, which a repair can take out
};

// "- @docs/a.md", which is text to the parser and an import to the agent.
bool is_import_bullet(std::string_view line) {
  if (!regions::is_bullet(line)) return false;
  const auto items = regions::parse_items(trim(trim(line).substr(trim(line).find(' '))));
  return items.size() == 1 && items.front().type == regions::ItemType::direct_ref;
}

std::vector<Reference> references_of(const agents::InstructionFile& file) {
  std::map<std::int64_t, std::string> item_regions;
  std::vector<Reference> references;
  const regions::Document document(file.content);
  for (const auto& region : document.regions()) {
    const std::string name = document.problems().empty() ? region.name : "";
    for (const auto& item : region.items) {
      const auto line = static_cast<std::int64_t>(item.first) + 1;
      if (item.type == regions::ItemType::direct_ref || is_import_bullet(document.lines()[item.first]))
        item_regions[line] = name;
      if (item.type == regions::ItemType::indirect_ref) references.push_back({item.content, line, false, name});
    }
  }
  for (auto& import : text::imports_of(file.content))
    references.push_back({std::move(import.target), import.line, true, item_regions[import.line]});
  std::ranges::stable_sort(references, {}, &Reference::line);
  return references;
}

// Tells a path from a package (@types/node, @next.js), a person, a decorator or a bundler's alias (@/lib/api.ts).
bool means_a_file(std::string_view target, const regions::FileSite& site) {
  if (target.find_first_of("<>{}[]()*$@|") != std::string_view::npos || contains(target, "...")) return false;
  if (target.starts_with("./") || target.starts_with("../") || target.starts_with("~/")) return true;
  if (!has_file_extension(target)) return false;
  const Path path(target);
  if (is_prose(path)) return true;
  if (path.is_absolute()) return false;
  if (!path.has_parent_path()) return path.extension() != ".js";
  return is_folder(site.resolve(path.begin()->native()));
}

class ReferenceChecker {
 public:
  ReferenceChecker(const LintScope& scope, const agents::InstructionFile& file, LintFindings& findings)
      : scope_(scope), file_(file), site_(scope.site_of(file.file)), findings_(findings) {}

  void check(const Reference& reference) {
    const auto expanded = site_.expand_short(reference.target);
    Path target = real_path(site_.resolve(expanded.value_or(reference.target)));
    // The agent follows an indirect reference itself, from the project's root.
    if (!reference.is_import && !stamp_of(target) && stamp_of(scope_.checkout / reference.target))
      target = real_path(scope_.checkout / reference.target);
    const bool exists = stamp_of(target).has_value();
    if (!exists && !means_a_file(reference.target, site_)) return;

    if (const auto first = earlier_line(reference, target)) {
      report(reference, LintRule::duplicate_reference, fmt::format("is already referenced on line {}", *first),
             removal());
    } else if (!exists) {
      report_broken(reference, target);
    } else if (expanded) {
      report(reference, LintRule::short_reference,
             fmt::format("is short for @{}, but the agent does not know that", *expanded),
             LintRepair{LintRepair::Kind::set_path, "", *expanded});
    } else if (reference.is_import && is_file(target)) {
      check_import(reference, target);
    }
  }

 private:
  static LintRepair removal() { return {LintRepair::Kind::remove_item}; }

  void report(const Reference& reference, LintRule rule, std::string_view says, std::optional<LintRepair> repair = {}) {
    findings_.push_back({file_.file, reference.line, rule, fmt::format("@{} {}", reference.target, says)});
    if (!repair) return;
    repair->region = reference.region;
    if (reference.region.empty()) {
      findings_.back().why_no_repair = "only a reference that is a whole item, between sound markers, is fixed for you";
    } else {
      findings_.back().repair = std::move(repair);
    }
  }

  // An import after an indirect reference is no repeat: only the import loads the file.
  std::optional<std::int64_t> earlier_line(const Reference& reference, const Path& target) {
    for (const bool is_import : {true, reference.is_import}) {
      if (const auto found = seen_.find({target, is_import}); found != seen_.end()) return found->second;
    }
    seen_[{target, reference.is_import}] = reference.line;
    return std::nullopt;
  }

  void report_broken(const Reference& reference, const Path& target) {
    const Path from_root = (scope_.checkout / reference.target).lexically_normal();
    if (is_file(from_root)) {
      const std::string meant = site_.reference_to(from_root);
      return report(reference, LintRule::broken_reference,
                    fmt::format("is read from this file's folder; write @{}", meant),
                    LintRepair{LintRepair::Kind::set_path, "", meant});
    }
    // A teammate may have the personal file that is missing here.
    const bool is_personal = !is_within(target, scope_.checkout) || contains(target.filename().native(), ".local.");
    report(reference, LintRule::broken_reference, "does not exist",
           is_personal ? std::nullopt : std::optional(removal()));
    if (is_personal) findings_.back().why_no_repair = "a teammate may have this personal file";
  }

  const agents::InstructionFile* loaded(const Path& real) const {
    const auto found =
        std::ranges::find_if(scope_.files, [&](const auto& other) { return real_path(other.file) == real; });
    return found == scope_.files.end() ? nullptr : &*found;
  }

  // The names of the files from `target` down to this one, if `target` is among those that import it.
  Strings chain_from(const Path& target) const {
    Strings names;
    for (const agents::InstructionFile* link = &file_; link != nullptr; link = loaded(real_path(link->imported_by))) {
      names.insert(names.begin(), scope_.name_of(link->file));
      if (real_path(link->file) == target) return names;
    }
    return {};
  }

  void check_import(const Reference& reference, const Path& target) {
    if (const Strings chain = chain_from(target); !chain.empty()) {
      return report(reference, LintRule::import_cycle,
                    fmt::format("closes a cycle: {} → {}", join(chain, " → "), chain.front()));
    }
    const agents::InstructionFile* other = loaded(target);
    if (other == nullptr) {
      if (file_.depth < file_.deepest_import()) return;
      return report(reference, LintRule::import_depth,
                    fmt::format("is not loaded: the agent follows imports only {} deep", file_.deepest_import()));
    }
    const agents::InstructionFile* importer =
        other->imported_by.empty() ? nullptr : loaded(real_path(other->imported_by));
    if (importer != nullptr && importer != &file_ && !importer->on_demand && are_loaded_together(file_, *importer)) {
      report(reference, LintRule::duplicate_reference,
             fmt::format("is already imported by {}:{}", scope_.name_of(importer->file), other->import_line));
    }
  }

  const LintScope& scope_;
  const agents::InstructionFile& file_;
  regions::FileSite site_;
  LintFindings& findings_;
  std::map<std::pair<Path, bool>, std::int64_t> seen_;
};

}  // namespace

void check_references(const LintScope& scope, const agents::InstructionFile& file, LintFindings& findings) {
  ReferenceChecker checker(scope, file, findings);
  for (const auto& reference : references_of(file)) checker.check(reference);
}

}  // namespace cm::lint
