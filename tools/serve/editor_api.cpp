// The editor keeps its text in the browser. Only `save` writes, and only while the file is as the page last saw it.
#include <algorithm>

#include "base/diff.h"
#include "base/unicode.h"
#include "index/entries.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "index/runs.h"
#include "index/sources.h"
#include "stages/night/backtest.h"
#include "text/decoding.h"
#include "tools/lint/lint.h"
#include "tools/regions/operations.h"
#include "tools/serve/api.h"
#include "tools/serve/draft_merge.h"
#include "tools/serve/preview.h"

namespace cm::serve {
namespace {

// What is loaded, and the project's main file even while it is missing or empty, so that it can be written.
lint::LintScope scope_of(const ApiCall& call) {
  lint::LintScope scope = lint::LintScope::of_project(call.store, call.location);
  const Path main = regions::main_instruction_file(scope.checkout);
  const auto is_main = [&](const agents::InstructionFile& file) { return real_path(file.file) == real_path(main); };
  if (is_folder(scope.checkout) && std::ranges::none_of(scope.files, is_main))
    scope.files.push_back({main, agents::LoadReason::project, {agents::lead_agent().name}});
  return scope;
}

agents::InstructionFile& named_file(const ApiCall& call, lint::LintScope& scope) {
  const auto file = std::ranges::find(scope.files, Path(call.text("file")), &agents::InstructionFile::file);
  if (file == scope.files.end() || !scope.may_edit(*file))
    throw HttpRefusal(403, fmt::format("{} is not an instruction file of this project", call.text("file")));
  return *file;
}

Path checked_path(const ApiCall& call) {
  lint::LintScope scope = scope_of(call);
  return named_file(call, scope).file;
}

// Null for no file. JSON cannot carry other bytes than UTF-8 there and back.
Json text_on_disk(const Path& file) {
  const auto text = read_if_exists(file);
  if (!text) return {};
  text::require_editable_text(file, *text);
  if (!is_valid_utf8(*text))
    fail("{} is not UTF-8, so the page leaves it alone; `cm lint` names the line", file.string());
  return *text;
}

std::optional<std::string> base_of(const ApiCall& call) {
  return call.body["base"].is_null() ? std::nullopt : std::optional(call.text("base"));
}

Json list_files(const ApiCall& call) {
  const lint::LintScope scope = scope_of(call);
  const lint::LintFindings findings = lint::lint(scope);
  return Json::array_of(scope.files, [&](const agents::InstructionFile& file) {
    return Json::object(
        {{"path", file.file.native()},
         {"name", scope.name_of(file.file)},
         {"reason", name_of(file.reason)},
         {"agents",
          Json::array_of(file.agents, [](const std::string& name) { return agents::find_agent(name)->title; })},
         {"on_demand", file.on_demand},
         {"imported_by", file.imported_by.native()},
         {"exists", is_file(file.file)},
         {"editable", scope.may_edit(file)},
         {"tokens", estimate_tokens(file.content)},
         {"findings", std::ranges::count(findings, file.file, &lint::LintFinding::file)}});
  });
}

Json read(const ApiCall& call) {
  return Json::object({{"text", text_on_disk(checked_path(call))}});
}

Json describe_region(const regions::Region& region) {
  const Strings addresses = regions::addresses_of(region.items);
  Json items = Json::array();
  for (size_t index = 0; index < addresses.size(); ++index) {
    const regions::Item& item = region.items[index];
    items.push(to_json(item).set("address", addresses[index]).set("line", item.first + 1).set("end_line", item.end));
  }
  return Json::object(
      {{"name", region.name}, {"line", region.first + 1}, {"end_line", region.last + 1}, {"items", items}});
}

Json outline(const ApiCall& call) {
  const std::string text = call.text("text");
  const regions::Document document(text);
  return Json::object({{"regions", Json::array_of(document.regions(), describe_region)},
                       {"sound", document.problems().empty() && unsettled_conflicts(text).empty()},
                       {"exported", to_json(document)},
                       {"tokens", estimate_tokens(text)},
                       {"preview", preview_tree(text)}});
}

lint::LintFindings findings_in_text(const ApiCall& call) {
  lint::LintScope scope = scope_of(call);
  agents::InstructionFile& file = named_file(call, scope);
  file.content = call.text("text");
  return lint::lint(scope, file.file);
}

Json check(const ApiCall& call) {
  lint::LintFindings findings = findings_in_text(call);
  const auto conflicts = unsettled_conflicts(call.text("text"));
  // A conflict may double any marker, so the others are judged once it is settled.
  constexpr auto markers = lint::LintRule::unbalanced_markers;
  if (!conflicts.empty()) std::erase_if(findings, [](const lint::LintFinding& found) { return found.rule == markers; });
  for (const auto& [line, message] : conflicts)
    findings.push_back({call.text("file"), static_cast<std::int64_t>(line), markers, message});
  std::ranges::stable_sort(findings, {}, &lint::LintFinding::line);
  return Json::array_of(findings, [](const lint::LintFinding& finding) {
    return to_json(finding).set("why_no_fix", finding.why_no_repair);
  });
}

// One finding, named by its line and rule, or else all.
Json fix(const ApiCall& call) {
  lint::LintFindings findings = findings_in_text(call);
  if (!call.body["line"].is_null()) {
    std::erase_if(findings, [&](const lint::LintFinding& found) {
      return found.line != call.body["line"].integer() || name_of(found.rule) != call.text("rule");
    });
  }
  return Json::object({{"text", lint::repaired(call.text("text"), findings)}});
}

Json operate(const ApiCall& call) {
  lint::LintScope scope = scope_of(call);
  const regions::FileSite site = scope.site_of(named_file(call, scope).file);
  Json operation = call.body["operation"];
  if (!operation["from"].is_null()) {
    const Path source = real_path(scope.checkout / operation["from"].text());
    if (!is_within(source, scope.checkout) || !(is_folder(source) || lint::is_prose(source)))
      throw HttpRefusal(403, "references are imported from a folder or a Markdown file inside the project");
    operation.set("from", source.native());
  }
  return Json::object({{"text", regions::apply_operation(call.text("text"), operation, site)}});
}

Json diff(const ApiCall& call) {
  return Json::object({{"diff", unified_diff("file", base_of(call), call.text("text"))}});
}

Json merge(const ApiCall& call) {
  const Merged merged = merge_draft(base_of(call).value_or(""), call.text("text"), call.text("other"));
  return Json::object({{"text", merged.text}, {"clean", merged.is_clean}});
}

Json save(const ApiCall& call) {
  const Path file = checked_path(call);
  const std::string text = call.text("text");
  if (const auto conflicts = unsettled_conflicts(text); !conflicts.empty())
    fail("{}:{}: {}", file.string(), conflicts.front().line, conflicts.front().message);
  regions::require_sound_markers(regions::Document(text), file);
  const index::Run logged(call.store.db(), "serve: edit " + file.filename().native());
  const bool saved = regions::save_edit(call.store, file, base_of(call), text);
  return Json::object({{"saved", saved}, {"disk", saved ? Json(text) : text_on_disk(file)}});
}

Json pictures(const ApiCall& call) {
  index::Database& db = call.store.db();
  const auto entry_json = [&](const index::Entry& entry) {
    const index::Source source = index::find_source(db, entry.source).value_or(index::Source());
    return Json::object({{"source", entry.source},
                         {"title", entry.thesis.empty() ? entry.slug : entry.thesis},
                         {"time", index::time_json(source.started)},
                         {"importance", entry.importance.score},
                         {"concepts", entry.concepts}});
  };
  const auto memory_json = [&](const index::Memory& memory) {
    const auto evidence = index::evidence_of(db, memory.id);
    const Time first_said = evidence.empty() ? memory.standing.stated : evidence.front().time;
    return Json::object({{"time", index::time_json(first_said)}, {"status", name_of(memory.status())}});
  };
  return Json::object({{"entries", Json::array_of(index::list_entries(db, call.location.project.id), entry_json)},
                       {"memories", Json::array_of(index::list_memories(db, call.location.project.id), memory_json)}});
}

Json source_text(const ApiCall& call) {
  std::vector<index::Turn> turns = index::turns_of(call.store.db(), call.text("source"));
  std::erase_if(turns, [](const index::Turn& turn) {
    return !turn.is_typed() && turn.kind != index::TurnKind::reply && turn.kind != index::TurnKind::section;
  });
  return Json::array_of(
      turns, [](const index::Turn& turn) { return Json::object({{"kind", name_of(turn.kind)}, {"text", turn.text}}); });
}

Json run_backtest(const ApiCall& call) {
  return to_json(night::backtest(call.location.checkout));
}

}  // namespace

Endpoints editor_endpoints() {
  return {{"files", {index::Access::read, list_files}},
          {"read", {index::Access::read, read}},
          {"outline", {index::Access::read, outline}},
          {"lint", {index::Access::read, check}},
          {"fix", {index::Access::read, fix}},
          {"operate", {index::Access::read, operate}},
          {"diff", {index::Access::read, diff}},
          {"merge", {index::Access::read, merge}},
          {"save", {index::Access::append, save}},
          {"pictures", {index::Access::read, pictures}},
          {"source", {index::Access::read, source_text}},
          {"backtest", {index::Access::read, run_backtest}}};
}

}  // namespace cm::serve
