#include "stages/publish/own_lines.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/git.h"
#include "base/hash.h"
#include "text/block.h"

namespace cm::publish {
namespace {

std::string dates_state(index::RowId project) {
  return fmt::format("line_dates:{}", project);
}

std::string date_key(const OwnLine& line) {
  return hash_hex(line.file.native() + "\n" + line.statement.text);
}

Time last_changed(const Path& file) {
  const auto stamp = stamp_of(file);
  return stamp ? std::min(now(), stamp->modified()) : now();
}

// By line number. A line that is not committed has the present time.
std::map<std::int64_t, Time> commit_times_of_lines(const Path& file) {
  const Path real = real_path(file);
  const auto checkout = Checkout::containing(real.parent_path());
  if (!checkout) return {};
  const std::string blame =
      checkout->git({"blame", "-w", "-M", "--no-textconv", "--line-porcelain", "--", real.string()}).value_or("");
  constexpr std::string_view label = "committer-time ";
  std::map<std::int64_t, Time> times;
  for (const auto line : split_lines(blame)) {
    if (line.starts_with(label))
      times.emplace(std::ssize(times) + 1, parse_integer(line.substr(label.size())).value_or(0) * one_second);
  }
  return times;
}

}  // namespace

std::vector<text::Statement> own_statements(std::string_view content) {
  const std::vector<bool> in_block = text::block_lines(content);
  std::vector<text::Statement> statements = text::statements_of(content);
  std::erase_if(statements, [&](const text::Statement& statement) {
    return statement.last_line > std::ssize(in_block) || in_block[static_cast<size_t>(statement.line - 1)];
  });
  return statements;
}

std::vector<OwnLine> own_lines_in(std::span<const agents::InstructionFile> files) {
  std::vector<OwnLine> lines;
  for (const auto& file : files) {
    if (file.on_demand || file.reason == agents::LoadReason::auto_memory) continue;
    for (auto& statement : own_statements(file.loaded_text()))
      lines.push_back({file.file, std::move(statement), file.agents});
  }
  return lines;
}

LineDates::LineDates(index::Database& db, index::RowId project) : noted_(index::load_state(db, dates_state(project))) {}

Time LineDates::since(const OwnLine& line) {
  const auto [committed, is_new] = committed_.try_emplace(line.file);
  if (is_new) committed->second = commit_times_of_lines(line.file);
  Time by_git = 0;
  for (auto number = line.statement.line; number <= std::max(line.statement.line, line.statement.last_line); ++number) {
    const auto found = committed->second.find(number);
    by_git = std::max(by_git, found == committed->second.end() ? now() : found->second);
  }
  const std::string key = date_key(line);
  return std::min(
      {by_git, last_changed(line.file), noted_["seen"][key].integer(now()), noted_["fixed"][key].integer(now())});
}

void note_line_dates(index::Store& store, const index::Location& location) {
  const std::string name = dates_state(location.project.id);
  const Json state = index::load_state(store.db(), name);
  const Json before = state["seen"];
  Json seen = Json::object();
  LineDates dates(store.db(), location.project.id);
  for (const auto& line : own_lines_in(agents::instruction_files(store, location))) {
    const std::string key = date_key(line);
    seen.set(key, before[key].is_null() ? Json(dates.since(line)) : before[key]);
  }
  if (seen == before || (before.is_null() && seen.fields().empty())) return;
  index::save_state(store.db(), name, Json::object({{"seen", seen}, {"fixed", state["fixed"]}}));
}

void fix_line_date(index::Database& db, index::RowId project, const OwnLine& line, Time since) {
  const Json state = index::load_state(db, dates_state(project));
  Json fixed = state["fixed"].is_object() ? state["fixed"] : Json::object();
  index::save_state(db, dates_state(project),
                    Json::object({{"seen", state["seen"]}, {"fixed", fixed.set(date_key(line), since)}}));
}

}  // namespace cm::publish
