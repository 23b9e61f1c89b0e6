// The editor keeps its text in the browser. Only `save` writes, and only while the file is as the page last saw it.
#include <algorithm>

#include "base/diff.h"
#include "base/unicode.h"
#include "index/runs.h"
#include "stages/lint/lint.h"
#include "stages/markdown/text_file.h"
#include "stages/regions/merge.h"
#include "stages/regions/operations.h"
#include "tools/serve/api.h"
#include "tools/serve/preview.h"

namespace cm {
namespace {

// What is loaded, and the project's main file even while it is missing or empty, so that it can be written.
LintScope scope_of(const ApiCall& call) {
  LintScope scope = LintScope::of_project(call.store, call.location);
  const Path main = main_instruction_file(scope.checkout);
  const auto is_main = [&](const InstructionFile& file) { return real_path(file.file) == real_path(main); };
  if (is_folder(scope.checkout) && std::ranges::none_of(scope.files, is_main))
    scope.files.push_back({main, LoadReason::project, {"claude"}});
  return scope;
}

InstructionFile& named_file(const ApiCall& call, LintScope& scope) {
  const auto file = std::ranges::find(scope.files, Path(call.text("file")), &InstructionFile::file);
  if (file == scope.files.end() || !scope.may_edit(*file))
    throw HttpRefusal(403, fmt::format("{} is not an instruction file of this project", call.text("file")));
  return *file;
}

Path checked_path(const ApiCall& call) {
  LintScope scope = scope_of(call);
  return named_file(call, scope).file;
}

// Null for no file. JSON cannot carry other bytes than UTF-8 there and back.
Json text_on_disk(const Path& file) {
  const auto text = read_if_exists(file);
  if (!text) return {};
  require_editable_text(file, *text);
  if (!is_valid_utf8(*text))
    fail("{} is not UTF-8, so the page leaves it alone; `cm lint` names the line", file.string());
  return *text;
}

std::optional<std::string> base_of(const ApiCall& call) {
  return call.body["base"].is_null() ? std::nullopt : std::optional(call.text("base"));
}

Json list_files(const ApiCall& call) {
  const LintScope scope = scope_of(call);
  const LintFindings findings = lint(scope);
  return Json::array_of(scope.files, [&](const InstructionFile& file) {
    return Json::object({{"path", file.file.native()},
                         {"name", scope.name_of(file.file)},
                         {"reason", name_of(file.reason)},
                         {"agents", file.agents},
                         {"on_demand", file.on_demand},
                         {"imported_by", file.imported_by.native()},
                         {"exists", is_file(file.file)},
                         {"editable", scope.may_edit(file)},
                         {"tokens", estimate_tokens(file.content)},
                         {"findings", std::ranges::count(findings, file.file, &LintFinding::file)}});
  });
}

Json read(const ApiCall& call) {
  return Json::object({{"text", text_on_disk(checked_path(call))}});
}

Json describe_region(const Region& region) {
  const Strings addresses = addresses_of(region.items);
  Json items = Json::array();
  for (size_t index = 0; index < addresses.size(); ++index) {
    const Item& item = region.items[index];
    items.push(to_json(item).set("address", addresses[index]).set("line", item.first + 1).set("end_line", item.end));
  }
  return Json::object(
      {{"name", region.name}, {"line", region.first + 1}, {"end_line", region.last + 1}, {"items", items}});
}

Json outline(const ApiCall& call) {
  const std::string text = call.text("text");
  const Document document(text);
  return Json::object({{"regions", Json::array_of(document.regions(), describe_region)},
                       {"sound", document.problems().empty()},
                       {"exported", to_json(document)},
                       {"tokens", estimate_tokens(text)},
                       {"preview", preview_tree(text)}});
}

LintFindings findings_in_text(const ApiCall& call) {
  LintScope scope = scope_of(call);
  InstructionFile& file = named_file(call, scope);
  file.content = call.text("text");
  return lint(scope, file.file);
}

Json check(const ApiCall& call) {
  return Json::array_of(findings_in_text(call), [](const LintFinding& finding) { return to_json(finding); });
}

// One finding, named by its line and rule, or else all.
Json fix(const ApiCall& call) {
  LintFindings findings = findings_in_text(call);
  if (!call.body["line"].is_null()) {
    std::erase_if(findings, [&](const LintFinding& found) {
      return found.line != call.body["line"].integer() || name_of(found.rule) != call.text("rule");
    });
  }
  return Json::object({{"text", repaired(call.text("text"), findings)}});
}

Json operate(const ApiCall& call) {
  LintScope scope = scope_of(call);
  const FileSite site = scope.site_of(named_file(call, scope).file);
  Json operation = call.body["operation"];
  if (!operation["from"].is_null()) {
    const Path source = real_path(scope.checkout / operation["from"].text());
    if (!is_within(source, scope.checkout) || !(is_folder(source) || is_prose(source)))
      throw HttpRefusal(403, "references are imported from a folder or a Markdown file inside the project");
    operation.set("from", source.native());
  }
  return Json::object({{"text", apply_operation(call.text("text"), operation, site)}});
}

Json diff(const ApiCall& call) {
  return Json::object({{"diff", unified_diff("file", base_of(call), call.text("text"))}});
}

Json merge(const ApiCall& call) {
  const Merged merged = merge_edits(base_of(call).value_or(""), call.text("text"), call.text("disk"));
  return Json::object({{"text", merged.text}, {"clean", merged.is_clean}});
}

Json save(const ApiCall& call) {
  const Path file = checked_path(call);
  const std::string text = call.text("text");
  require_sound_markers(Document(text), file);
  const Run logged(call.store.db(), "serve: edit " + file.filename().native());
  const bool saved = save_edit(call.store, file, base_of(call), text);
  return Json::object({{"saved", saved}, {"disk", saved ? Json(text) : text_on_disk(file)}});
}

}  // namespace

Endpoints editor_endpoints() {
  return {{"files", {Access::read, list_files}}, {"read", {Access::read, read}},   {"outline", {Access::read, outline}},
          {"lint", {Access::read, check}},       {"fix", {Access::read, fix}},     {"operate", {Access::read, operate}},
          {"diff", {Access::read, diff}},        {"merge", {Access::read, merge}}, {"save", {Access::append, save}}};
}

}  // namespace cm
