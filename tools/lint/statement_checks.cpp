// Rules that are given twice or contradict each other.
#include <algorithm>
#include <set>

#include "base/unicode.h"
#include "index/tfidf.h"
#include "text/cues.h"
#include "text/prose.h"
#include "text/redact.h"
#include "tools/lint/checks.h"
#include "tools/lint/parallel.h"
#include "tools/lint/rule_pair.h"

namespace cm::lint {
namespace {

constexpr size_t shortlist = 8;
constexpr size_t longest_quote = 100;

struct PlacedRule {
  const agents::InstructionFile* file;
  text::Statement statement;
  WrittenRule rule;
  Entry entry;
};

// Code, tables, references, titles and lead-ins repeat themselves for good reasons.
bool may_be_a_rule(const text::Statement& statement) {
  if (statement.kind == text::StatementKind::code || statement.kind == text::StatementKind::table_row) return false;
  const std::string text = replace_all(statement.text, "*", "");
  const bool is_one_word = !contains(text, " ") && !contains(text, "。") && text.size() < longest_quote / 4;
  const bool is_link = text.starts_with('[') && contains(text, "](");
  const bool is_reference = is_link || (!contains(text, " ") && (text.starts_with('@') || text.starts_with('`')));
  return !text.ends_with(':') && !text.ends_with("：") && !is_one_word && !is_reference;
}

// It names or describes something, and is neither a sentence nor an order.
bool is_caption(const text::Statement& statement) {
  const std::string text = replace_all(statement.text, "*", "");
  if (!text::is_english(text) || text.ends_with('.')) return false;
  const auto words = split(text, ' ');
  // "Update (UserUpdate)" opens with no verb.
  if (words.size() < 2 || words[1].starts_with('(') || words[0].ends_with(':')) return true;
  return !text::has_cue("imperative", text) && !text::has_cue("absolute", text) &&
         !text::has_cue("negation", text::spanning(words[0], words[1]));
}

// An overview and a reference section list the same things for good reasons.
bool are_two_captions(const PlacedRule& a, const PlacedRule& b) {
  return a.statement.text != b.statement.text && is_caption(a.statement) && is_caption(b.statement);
}

bool are_neighbours(const PlacedRule& a, const PlacedRule& b) {
  return a.file == b.file && a.statement.headings == b.statement.headings;
}

// Lines side by side that are built alike differ on purpose.
bool are_built_alike(const PlacedRule& a, const PlacedRule& b) {
  const std::string& one = a.statement.text;
  const std::string& other = b.statement.text;
  const auto shared = std::ranges::mismatch(one, other).in1 - one.begin();
  return are_neighbours(a, b) && std::abs(a.statement.line - b.statement.line) <= 2 &&
         a.rule.claim.wording != b.rule.claim.wording && shared * 2 >= std::min(std::ssize(one), std::ssize(other));
}

bool are_comparable(const PlacedRule& a, const PlacedRule& b) {
  return are_loaded_together(*a.file, *b.file) &&
         (a.file != b.file || a.statement.paragraph != b.statement.paragraph) &&
         !are_about_two_things(a.entry, b.entry, a.file == b.file);
}

class RuleBook {
 public:
  explicit RuleBook(const LintScope& scope) : scope_(scope), vocabulary_(scope.store.db()), reader_(vocabulary_) {}

  void add(const agents::InstructionFile& file) {
    std::vector<text::Statement> statements = text::statements_of(file.content);
    std::set<std::string> leads;
    for (const auto& statement : statements) leads.insert(statement.lead);
    std::vector<Entry> entries = entries_of(file.content, statements);
    for (size_t at = 0; at < statements.size(); ++at) {
      text::Statement& statement = statements[at];
      const bool is_title = leads.contains(statement.text) && std::ranges::count(statement.text, ' ') < 3 &&
                            !statement.text.ends_with('.');
      if (is_title || !may_be_a_rule(statement)) continue;
      index_.add(reader_.keys_of(statement.text));
      WrittenRule rule = WrittenRule::read(reader_, statement);
      rules_.push_back({&file, std::move(statement), std::move(rule), std::move(entries[at])});
    }
  }

  // A pair is reported once, at the later of its two places that lies in `files`.
  void report(const FileList& files, LintFindings& findings) const {
    const auto is_checked = [&](const PlacedRule& rule) { return std::ranges::count(files, rule.file) > 0; };
    for (size_t number = 0; number < rules_.size(); ++number) {
      const PlacedRule& rule = rules_[number];
      if (!is_checked(rule)) continue;
      std::set<index::Verdict> reported{index::Verdict::fresh};
      for (const auto& hit : index_.closest(reader_.keys_of(rule.statement.text), shortlist)) {
        const PlacedRule& other = rules_[hit.document];
        if ((hit.document >= number && is_checked(other)) || !are_comparable(rule, other)) continue;
        const index::Verdict relation = relation_between(rule, other);
        // A rule for some paths is there to overrule the general one.
        if (relation == index::Verdict::conflict && rule.file->on_demand != other.file->on_demand) continue;
        if (relation == index::Verdict::duplicate && (are_built_alike(rule, other) || are_two_captions(rule, other)))
          continue;
        if (reported.insert(relation).second) findings.push_back(finding_for(rule, other, relation));
      }
    }
  }

 private:
  index::Verdict relation_between(const PlacedRule& a, const PlacedRule& b) const {
    const index::Verdict literal = literal_relation(a.rule, b.rule);
    return literal != index::Verdict::fresh || are_neighbours(a, b) ? literal
                                                                    : reworded_relation(a.rule, b.rule, index_);
  }

  LintFinding finding_for(const PlacedRule& rule, const PlacedRule& other, index::Verdict relation) const {
    const bool repeats = relation == index::Verdict::duplicate;
    const std::string place = rule.file == other.file ? "line " : scope_.name_of(other.file->file) + ":";
    return {rule.file->file, rule.statement.line, repeats ? LintRule::duplicate_rule : LintRule::contradiction,
            fmt::format("{} {}{}: {}", repeats ? "repeats" : "contradicts", place, other.statement.line,
                        shorten(text::redact(other.statement.text), longest_quote))};
  }

  const LintScope& scope_;
  index::Vocabulary vocabulary_;
  gate::ClaimReader reader_;
  index::TfIdf index_;
  std::vector<PlacedRule> rules_;
};

}  // namespace

void check_statements(const LintScope& scope, const FileList& files, LintFindings& findings) {
  RuleBook book(scope);
  for (const auto& file : scope.files) {
    if (is_prose(file.file) || file.reason != agents::LoadReason::imported) book.add(file);
  }
  book.report(files, findings);
}

}  // namespace cm::lint
