// Lines that the person has since contradicted or taken back.
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/unicode.h"
#include "index/memories.h"
#include "stages/gate/gate.h"
#include "stages/publish/own_lines.h"
#include "text/cues.h"
#include "text/markdown.h"
#include "text/redact.h"
#include "tools/lint/checks.h"
#include "tools/lint/own_lines.h"
#include "tools/lint/rule_pair.h"

namespace cm::lint {
namespace {

constexpr size_t longest_saying = 120;

// What a person said last, for or against a line.
struct LastWord {
  index::Evidence evidence;
  bool is_against = false;
};
using LastWords = std::map<std::pair<Path, std::string>, LastWord>;  // by the file and the statement

// A guess of the rules counts once the person has accepted it. Its wording may be a task's, and no rule at all.
std::optional<index::Evidence> newest_firm_sighting(index::Database& db, const index::Memory& memory) {
  std::optional<index::Evidence> newest;
  for (auto& seen : index::evidence_of(db, memory.id)) {
    const bool is_meant = memory.standing.reviewed || seen.grade >= index::Grade::order;
    if (seen.origin == index::Origin::person && is_meant) newest = std::move(seen);
  }
  return newest;
}

std::string bare_demand(std::string text) {
  static const RE2 filler(R"(\b(?:always|please)\b|[`*.,!])");
  text = ascii_lower(text);
  RE2::GlobalReplace(&text, filler, "");
  return one_line(text);
}

// Who takes back "run the linter" takes back "run the linter before you commit" too.
bool demands_on_an_occasion(const std::string& line, const std::string& demand) {
  const auto occasion = text::find_cue("occasion", line);
  return occasion && !contains(occasion->whole, " and ") &&
         bare_demand(replace_all(line, occasion->whole, "")) == bare_demand(demand);
}

LastWords last_words_in(const LintScope& scope) {
  index::Database& db = scope.store.db();
  const index::Vocabulary vocabulary(db);
  gate::Gate gate(scope.store, vocabulary, {scope.project, scope.checkout});
  const auto reader = gate::ClaimReader::shared(vocabulary);
  const auto read = [&](const std::string& text) { return WrittenRule::read(*reader, {.text = text}); };
  LastWords words;
  for (const auto& memory : index::list_memories(db, scope.project.id)) {
    const bool is_put_away = memory.status() == index::Status::forgotten || memory.status() == index::Status::stale ||
                             memory.standing.reason == index::Reason::repeats_forgotten;
    const bool is_narrow = memory.scope == index::Scope::session || memory.scope == index::Scope::workspace;
    const auto seen = is_put_away || is_narrow ? std::nullopt : newest_firm_sighting(db, memory);
    if (!seen) continue;
    const auto note = [&](const auto& line, bool is_against) {
      if (is_against && memory.status() == index::Status::superseded) return;
      LastWord& last = words[{real_path(line.file), line.text}];
      if (seen->time >= last.evidence.time) last = {*seen, is_against};
    };
    const bool takes_back = seen->grade == index::Grade::retraction;
    for (const auto& line : gate.check_instructions(memory.value).matches) {
      if (line.tie == gate::Tie::repeats) note(line, takes_back);
      const bool opposes = line.tie == gate::Tie::opposes ||
                           (line.tie == gate::Tie::differs &&
                            literal_relation(read(memory.value), read(line.text)) == index::Verdict::conflict);
      if (opposes && !takes_back) note(line, true);
    }
    for (const auto& line : gate.instruction_lines()) {
      if (takes_back && demands_on_an_occasion(line.text, memory.value)) note(line, true);
    }
    if (seen->contradicts.empty()) continue;
    for (const auto& line : gate.check_instructions(seen->contradicts).matches) {
      if (text::redact(line.text) == seen->contradicts) note(line, true);
    }
  }
  return words;
}

// Nothing if other lines hang on it.
std::optional<index::FileChange> without_statement(const LintScope& scope, const agents::InstructionFile& file,
                                                   const text::Statement& statement) {
  static const RE2 only_marks(R"([\s>]*(?:[-*+]|\d+[.)])?\s*)");
  static const RE2 spaces(R"((?:\\ )+)");
  const LineSpan span{statement.line, statement.last_line};
  std::string pattern = RE2::QuoteMeta(statement.text);
  RE2::GlobalReplace(&pattern, spaces, R"([\\s>]+)");
  const Strings lines = lines_at(file, span);
  std::string left = join(lines, "\n");
  if (!RE2::Replace(&left, RE2(pattern + " *", RE2::Quiet), "")) return std::nullopt;
  if (!RE2::FullMatch(left, only_marks)) return with_lines(scope, file, span, {std::string(trim_right(left))});
  const auto all = split_lines(file.content);
  const std::string_view next = span.last < std::ssize(all) ? all[static_cast<size_t>(span.last)] : "";
  if (!trim(next).empty() && text::indent_of(next) > text::indent_of(lines.front())) return std::nullopt;
  return with_lines(scope, file, span, {});
}

}  // namespace

void check_overruled(const LintScope& scope, const FileList& files, LintFindings& findings) {
  const LastWords words = last_words_in(scope);
  publish::LineDates dates(scope.store.db(), scope.project.id);
  for (const agents::InstructionFile* file : files) {
    // A rule for some paths is there to overrule a general one.
    if (file->on_demand) continue;
    const Path real = real_path(file->file);
    for (const auto& statement : publish::own_statements(file->content)) {
      const auto last = words.find({real, statement.text});
      if (last == words.end() || !last->second.is_against) continue;
      const index::Evidence& said = last->second.evidence;
      if (dates.since({file->file, statement}) > said.time) continue;
      LintSaving saving{estimate_tokens(statement.text), {said}};
      if (auto change = without_statement(scope, *file, statement)) saving.changes.push_back(std::move(*change));
      findings.push_back({.file = file->file,
                          .line = statement.line,
                          .rule = LintRule::overruled,
                          .message = fmt::format("\"{}\", but on {} you said \"{}\"",
                                                 shorten(text::redact(statement.text), longest_saying),
                                                 format_date(said.time), shorten(one_line(said.quote), longest_saying)),
                          .saving = std::move(saving)});
    }
  }
}

}  // namespace cm::lint
