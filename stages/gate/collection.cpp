#include "stages/gate/collection.h"

#include <algorithm>

namespace cm::gate {
namespace {

constexpr size_t shortlist = 24;
constexpr size_t shortlist_by_meaning = 6;
constexpr size_t neighbours = 2;  // sentences on each side that count as a statement's paragraph
constexpr size_t merely_close_shown = 3;
constexpr double merely_close = 0.15;

// Statements with no terms, such as "do it", can still be found by their exact words.
std::string wording_key(std::string_view text) {
  std::string key = "wording";
  for (const auto& word : text::words_of(text)) key += " " + word.text;
  return key;
}

bool is_ignored(const Collection::Item& item, const Ignoring& ignoring) {
  if (!ignoring.memory.empty() && item.match.id == ignoring.memory) return true;
  if (ignoring.file.empty() || item.match.file != ignoring.file) return false;
  return ignoring.line == 0 || (ignoring.line >= item.match.line && ignoring.line <= item.last_line);
}

std::string paragraph_around(const std::vector<text::Statement>& statements, size_t index) {
  std::string text;
  for (size_t at = index - std::min(index, neighbours); at < std::min(statements.size(), index + neighbours + 1);
       ++at) {
    if (at != index && statements[at].paragraph == statements[index].paragraph) text += statements[at].text + " ";
  }
  return text;
}

}  // namespace

void Collection::consult(std::shared_ptr<embeddings::Meaning> meaning) {
  if (meaning) second_opinion_.emplace(std::move(meaning));
}

size_t Collection::add(Item item) {
  if (second_opinion_) second_opinion_->add(item.match.text, item.lead);
  const std::string heading = item.headings.empty() ? "" : item.headings.back();
  Strings keys = reader_.keys_of(item.match.text + "\n" + item.lead + "\n" + heading);
  if (keys.size() < 2) keys.push_back(wording_key(item.match.text));
  items_.push_back(std::move(item));
  claims_.emplace_back();
  return index_.add(keys);
}

void Collection::add_file(const Path& file, const std::vector<text::Statement>& statements,
                          const std::function<bool(const text::Statement&)>& skip) {
  for (size_t index = 0; index < statements.size(); ++index) {
    const text::Statement& statement = statements[index];
    if (skip && skip(statement)) continue;
    const std::string section = statement.headings.empty() ? "" : statement.headings.back();
    add({{.text = statement.text, .file = file, .line = statement.line, .section = section},
         statement.last_line,
         statement.lead,
         paragraph_around(statements, index),
         statement.headings,
         statement.kind == text::StatementKind::code});
  }
}

const Claim& Collection::claim_of(size_t number) {
  LazyClaim& lazy = claims_[number];
  std::call_once(lazy.reading, [&] {
    const Item& item = items_[number];
    Strings outer = item.headings;
    const std::string heading = outer.empty() ? "" : outer.back();
    if (!outer.empty()) outer.pop_back();
    lazy.claim = std::make_unique<Claim>(
        reader_.read(item.match.text, {item.lead, heading, item.paragraph, join(outer, "\n"), item.is_code_block}));
  });
  return *lazy.claim;
}

bool Collection::open_to_threads() {
  index_.closest({}, 0);  // only the first look after a change writes to the index
  return !second_opinion_;
}

std::vector<Match> Collection::matches(const Claim& candidate, const Ignoring& ignoring) {
  if (items_.empty()) return {};
  Strings keys = reader_.keys_of(*candidate.text);
  if (keys.size() < 2) keys.push_back(wording_key(*candidate.text));
  std::vector<Match> found;
  std::vector<size_t> numbers;
  for (const auto& hit : index_.closest(keys, shortlist)) numbers.push_back(hit.document);
  const auto closeness = second_opinion_ ? second_opinion_->closeness_to(*candidate.text) : std::vector<float>();
  for (const size_t number : embeddings::highest(closeness, shortlist_by_meaning)) {
    if (closeness[number] > 0 && std::ranges::find(numbers, number) == numbers.end()) numbers.push_back(number);
  }
  for (const size_t number : numbers) {
    if (is_ignored(items_[number], ignoring)) continue;
    Comparison comparison = compare(candidate, claim_of(number), against_, index_);
    if (!closeness.empty()) comparison = with_meaning(std::move(comparison), closeness[number], against_);
    if (comparison.relation == index::Verdict::fresh && comparison.similarity < merely_close) continue;
    Match& match = found.emplace_back(items_[number].match);
    match.relation = comparison.relation;
    match.tie = comparison.tie;
    match.similarity = comparison.similarity;
    match.why = std::move(comparison.why);
  }
  return found;
}

Judgement judgement_of(std::vector<Match> matches) {
  std::ranges::stable_sort(matches, std::greater{}, &Match::similarity);
  Judgement judgement;
  size_t close = 0;
  // Among instructions, the closest line speaks for the files: a weaker one that disagrees with it is about something
  // else.
  index::Verdict of_files = index::Verdict::fresh;
  for (auto& match : matches) {
    if (match.kind == MatchKind::instruction && match.relation != index::Verdict::fresh) {
      if (of_files == index::Verdict::fresh) of_files = match.relation;
      if (match.relation != of_files) {
        match.relation = index::Verdict::fresh;
        match.tie = Tie::none;
        match.why.clear();
      }
    }
    const bool decides =
        match.kind != MatchKind::forgotten || (match.relation == index::Verdict::duplicate && match.is_tombstone);
    if (decides && judgement.verdict == index::Verdict::fresh) judgement.verdict = match.relation;
    if (match.relation != index::Verdict::fresh || ++close <= merely_close_shown)
      judgement.matches.push_back(std::move(match));
  }
  return judgement;
}

}  // namespace cm::gate
