#include "tools/lint/lint.h"

#include <algorithm>

#include "base/error.h"
#include "index/record_json.h"
#include "text/decoding.h"
#include "text/markdown.h"
#include "text/redact.h"
#include "tools/lint/checks.h"
#include "tools/regions/region_edits.h"

namespace cm::lint {
namespace {

void add_with_imports(LintScope& scope, agents::InstructionFile found) {
  const Path real = real_path(found.file);
  if (std::ranges::any_of(scope.files, [&](const auto& other) { return real_path(other.file) == real; })) return;
  found.content = read_file(found.file);
  if (found.depth > 0 && !text::is_editable_text(found.content)) return;
  scope.files.push_back(found);
  if (found.depth == found.deepest_import()) return;
  for (const auto& import : text::imports_of(found.content)) {
    const Path target = agents::import_path(scope.store.places, real, import.target);
    if (!is_file(target)) continue;
    add_with_imports(
        scope, {target, agents::LoadReason::imported, found.agents, false, found.file, import.line, found.depth + 1});
  }
}

// A reference, or a bullet whose first line is one.
regions::Item with_path(regions::Item item, const std::string& path) {
  const size_t first = item.is_reference() ? 0 : item.content.find('@');
  const std::string written =
      item.is_reference() ? path : regions::to_markdown({regions::ItemType::direct_ref, path}).front();
  item.content.replace(first, item.content.find('\n') - first, written);
  return item;
}

std::string with_item_repairs(const regions::Document& document, const regions::Region& region,
                              const LintFindings& findings) {
  std::vector<regions::Item> items = region.items;
  for (const auto& finding : findings) {
    const auto item = std::ranges::find(items, static_cast<size_t>(finding.line - 1), &regions::Item::first);
    if (!finding.repair || item == items.end()) continue;
    if (finding.repair->kind == LintRepair::Kind::tidy) continue;
    // Only what is nested under a reference is surely about it. The bullets beside it stay as they are.
    const auto& lines = document.lines();
    size_t next = item->first + 1;
    while (next < item->end && text::indent_of(lines[next]) > text::indent_of(lines[item->first])) ++next;
    std::vector<regions::Item> parts = regions::parse_items(lines, next, item->end);
    if (finding.repair->kind == LintRepair::Kind::set_path) {
      parts.insert(parts.begin(), regions::parse_items(lines, item->first, next).front());
      parts.front() = with_path(parts.front(), finding.repair->path);
    }
    items.insert(items.erase(item), parts.begin(), parts.end());
  }
  return regions::set_items(document, region.name, items);
}

// An imported manifest or source file holds no instructions.
FileList texts_of(const LintScope& scope, const Path& only = {}) {
  FileList texts;
  for (const auto& file : scope.files) {
    const bool is_text = file.reason != agents::LoadReason::imported || is_prose(file.file);
    if (is_text && (only.empty() || file.file == only)) texts.push_back(&file);
  }
  return texts;
}

LintFindings to_report(const LintScope& scope, LintFindings findings) {
  auto ignored = rules_named(scope.settings.list("lint.ignore"));
  // A repository cannot hide its secrets from whoever checks it.
  if (!contains(scope.store.settings.list("lint.ignore"), "secret")) std::erase(ignored, LintRule::secret);
  std::erase_if(findings, [&](const LintFinding& found) { return std::ranges::count(ignored, found.rule) > 0; });
  for (auto& finding : findings) finding.message = text::redact(finding.message);
  std::ranges::stable_sort(findings, {}, [&](const LintFinding& found) {
    return std::pair(std::ranges::find(scope.files, found.file, &agents::InstructionFile::file), found.line);
  });
  return findings;
}

}  // namespace

std::vector<LintRule> rules_named(const Strings& names) {
  std::vector<LintRule> rules;
  for (const auto& name : names) {
    const auto rule = from_name<LintRule>(name);
    if (!rule) fail("lint.ignore names \"{}\"; the rules are {}", name, join(all_names<LintRule>(), ", "));
    rules.push_back(*rule);
  }
  return rules;
}

LintScope LintScope::of_project(index::Store& store, const index::Location& location) {
  return {store, location.checkout, store.settings.for_project(location.checkout), location.project,
          agents::instruction_files(store, location)};
}

LintScope LintScope::of_files(index::Store& store, const index::Location& location, const std::vector<Path>& files) {
  LintScope scope{store, location.checkout, store.settings.for_project(location.checkout), location.project};
  for (const auto& file : files) {
    // Each stands for an agent of its own: two named files need never be loaded together.
    const agents::LoadReason reason = file.filename() == agents::lead_agent().loading.memory_file
                                          ? agents::LoadReason::auto_memory
                                          : agents::LoadReason::project;
    add_with_imports(scope, {file, reason, {file.native()}});
  }
  return scope;
}

bool LintScope::may_edit(const agents::InstructionFile& file) const {
  const Path real = real_path(file.file);
  if (file.reason == agents::LoadReason::managed || !is_prose(real)) return false;
  if (file.reason == agents::LoadReason::user) return true;
  // A file with no extension may be a script or a key.
  if (!real.has_extension() || std::ranges::count(real, Path(".git")) > 0) return false;
  const bool is_parents_own = file.reason == agents::LoadReason::parent && real == file.file;
  return is_parents_own || is_within(real, checkout) ||
         is_within(real, real_path(agents::lead_agent().home(store.places)));
}

bool LintScope::is_about_project(const agents::InstructionFile& file) const {
  if (file.reason == agents::LoadReason::auto_memory) return true;
  const agents::Agent& lead = agents::lead_agent();
  return is_within(file.file, checkout) && file.reason != agents::LoadReason::user &&
         !is_within(file.file, lead.home(store.places) / lead.writing.user_rules_folder);
}

std::string LintScope::name_of(const Path& file) const {
  if (is_within(file, checkout)) return file.lexically_relative(checkout);
  return is_within(file, store.places.home) ? "~" / file.lexically_relative(store.places.home) : file;
}

bool are_loaded_together(const agents::InstructionFile& a, const agents::InstructionFile& b) {
  if (&a == &b) return true;
  return !(a.on_demand && b.on_demand) &&
         std::ranges::any_of(a.agents, [&](const std::string& agent) { return contains(b.agents, agent); });
}

LintFindings lint(const LintScope& scope, const Path& only) {
  LintFindings findings;
  for (const auto& file : scope.files) {
    if (only.empty() || file.file == only) check_form(scope, file, findings);
  }
  const FileList texts = texts_of(scope, only);
  for (const agents::InstructionFile* file : texts) check_references(scope, *file, findings);
  check_against_checkout(scope, texts, findings);
  check_statements(scope, texts, findings);
  return to_report(scope, std::move(findings));
}

LintFindings lint_with_history(const LintScope& scope) {
  LintFindings findings = lint(scope);
  check_symbols(scope, texts_of(scope), findings);
  std::ranges::move(savings_in(scope), std::back_inserter(findings));
  return to_report(scope, std::move(findings));
}

LintFindings savings_in(const LintScope& scope) {
  if (scope.project.id == 0) return {};
  FileList texts = texts_of(scope);
  std::erase_if(texts, [&](const agents::InstructionFile* file) { return !scope.is_about_project(*file); });
  LintFindings findings;
  check_overruled(scope, texts, findings);
  check_seldom_needed(scope, texts, findings);
  return to_report(scope, std::move(findings));
}

std::string repaired(const std::string& text, const LintFindings& findings) {
  const regions::Document original(text);
  std::string result = text;
  // From the bottom up, so that the findings' line numbers hold.
  for (size_t left = original.regions().size(); left > 0; --left) {
    const regions::Region& region = original.regions()[left - 1];
    const auto is_here = [&](const LintFinding& found) { return found.repair && found.repair->region == region.name; };
    if (std::ranges::none_of(findings, is_here)) continue;
    result = with_item_repairs(regions::Document(result), region, findings);
    result = regions::tidy_region(regions::Document(result), region.name);
  }
  return result;
}

bool is_prose(const Path& file) {
  return contains({"", ".md", ".mdc", ".mdx", ".markdown", ".txt"}, ascii_lower(file.extension().native()));
}

Json to_json(const LintFinding& finding) {
  Json json = Json::object({{"file", finding.file.native()},
                            {"line", finding.line},
                            {"rule", name_of(finding.rule)},
                            {"message", finding.message},
                            {"fixable", finding.repair.has_value() || finding.has_proposal()}});
  if (!finding.saving) return json;
  return json.set("tokens", finding.saving->tokens).set("evidence", Json::array_of(finding.saving->evidence));
}

}  // namespace cm::lint
