#include "stages/review/loaded_rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"
#include "index/memories.h"
#include "index/rule_checks.h"
#include "text/block.h"
#include "text/cues.h"
#include "text/redact.h"

namespace cm::review {
namespace {

constexpr size_t rule_id_digits = 10;

void add_block_rules(index::Database& db, const index::Location& location, const agents::InstructionFile& file,
                     std::vector<LoadedRule>& rules) {
  const auto block = text::try_find_block(file.content);
  if (!block) return;
  const std::string_view content = file.content;
  for (const auto& item : block->items) {
    auto memory = index::memory_worded(db, location.project.id, item.value());
    if (!memory || !memory->is_active()) continue;
    const std::string_view above = content.substr(0, content.find(item.text.substr(0, item.text.find('\n'))));
    rules.push_back({.id = id_of_rule(location.project, memory->id),
                     .location = location,
                     .text = memory->value,
                     .line = {file.file, {.text = memory->value, .line = std::ranges::count(above, '\n') + 1}},
                     .memory = memory,
                     .since = memory->decided});
  }
}

// What introduces a line may limit it, or turn it round: "Use npm" under "Don't".
bool means_what_it_says(const text::Statement& statement) {
  const std::string heading = statement.headings.empty() ? "" : statement.headings.back();
  if (text::has_cue("limited_ban", statement.lead) || text::has_cue("limiting_heading", heading)) return false;
  const bool is_turned = text::has_cue("banning_lead", statement.lead) || text::has_cue("banning_lead", heading);
  return !is_turned || text::has_cue("forbidding", statement.text);
}

void find_possible_checks(std::vector<LoadedRule>& rules) {
  Strings texts;
  for (const auto& rule : rules) texts.push_back(rule.text);
  for (auto& rule : rules) {
    const text::Statement& statement = rule.line.statement;
    // A hook cannot tell to which folder a command applies.
    const bool has_paths = rule.memory && !rule.memory->paths.empty();
    if (!has_paths && statement.kind <= text::StatementKind::bullet && means_what_it_says(statement))
      rule.possible = index::checks_in(rule.text, texts);
  }
}

void add_enforced_checks(index::Database& db, const index::Location& location, std::vector<LoadedRule>& rules) {
  for (auto& check : index::list_checks(db, location.project.id)) {
    if (index::has_lapsed(check)) continue;
    const std::string id = id_of_rule(location.project, check.memory.empty() ? check.rule : check.memory);
    auto rule = std::ranges::find_if(rules, [&](const auto& one) { return one.id == id || one.text == check.rule; });
    if (rule == rules.end()) rule = rules.insert(rule, LoadedRule{.id = id, .location = location, .text = check.rule});
    rule->enforced.push_back(std::move(check));
  }
}

}  // namespace

std::string id_of_rule(const index::Project& project, std::string_view memory_or_text) {
  return hash_hex(fmt::format("rule\n{}\n{}", project.root.native(), memory_or_text), rule_id_digits);
}

std::vector<LoadedRule> loaded_rules(index::Store& store, const index::Location& location) {
  const std::vector<agents::InstructionFile> files = agents::instruction_files(store, location);
  std::vector<LoadedRule> found;
  for (const auto& file : files) add_block_rules(store.db(), location, file, found);
  for (auto& line : publish::own_lines_in(files)) {
    const std::string text = text::redact(line.statement.text);
    found.push_back(
        {.id = id_of_rule(location.project, text), .location = location, .text = text, .line = std::move(line)});
  }
  std::vector<LoadedRule> rules;
  for (auto& rule : found) {
    const auto twin = std::ranges::find(rules, rule.id, &LoadedRule::id);
    if (twin == rules.end()) {
      rules.push_back(std::move(rule));
    } else {
      std::ranges::copy(rule.line.agents, std::back_inserter(twin->line.agents));
    }
  }
  find_possible_checks(rules);
  add_enforced_checks(store.db(), location, rules);
  return rules;
}

}  // namespace cm::review
