#include "stages/dream/statement_finder.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/error.h"
#include "base/resources.h"
#include "stages/dream/cues.h"
#include "stages/dream/prose.h"
#include "stages/dream/wording.h"

namespace cm {
namespace {

constexpr double surest = 0.95;
// Something doubtful and shorter than this, such as "I prefer that", tells a reviewer nothing.
constexpr size_t shortest_vague = 32;
constexpr size_t long_value = 170;
constexpr size_t longest_value = 320;
// A message this long is a task's specification, whose "must" and "never" end with the task.
constexpr size_t specification_sentences = 14;
constexpr size_t most_in_pool = 3;
constexpr double worth_a_second_place = 0.5;

struct Weight {
  std::string kind;
  std::string name;
  double value = 0;
};

// The heaviest first.
std::vector<Weight> load_weights() {
  constexpr std::string_view file = "data/cues/weights.txt";
  std::vector<Weight> weights;
  for (const auto& line : list_resource(file)) {
    const std::string tidy = one_line(line);
    const auto words = split(tidy, ' ');
    const auto value = words.size() == 3 ? parse_number(words[2]) : std::nullopt;
    if (!value || !contains({"form", "signal", "context"}, words[0])) {
      fail("{}: expected form, signal or context, a name and a number, not \"{}\"", file, line);
    }
    std::erase_if(weights, [&](const Weight& weight) { return weight.name == words[1]; });
    weights.push_back({std::string(words[0]), std::string(words[1]), *value});
  }
  std::ranges::stable_sort(weights, std::greater<>(), &Weight::value);
  return weights;
}

const std::vector<Weight>& weights() {
  static const auto loaded = load_weights();
  return loaded;
}

struct Clause {
  std::string_view text;
  Wording wording;
  size_t sentence = 0;
  bool pasted = false;
  bool announced = false;
  bool question = false;
};

std::vector<Clause> clauses_in(const std::vector<Sentence>& sentences) {
  std::vector<Clause> clauses;
  for (size_t index = 0; index < sentences.size(); ++index) {
    // What a question goes on to say is still part of the question.
    bool asking = false;
    for (const auto text : clauses_of(sentences[index].text)) {
      if (text.size() > 2 * longest_value) continue;
      Clause clause{text, wording_of(text), index, sentences[index].pasted, sentences[index].announced};
      asking = asking || has_cue("question", clause.wording.plain);
      clause.question = asking || (has_cue("question", text) && !has_cue("requested", clause.wording.plain));
      if (!clause.wording.core.empty()) clauses.push_back(std::move(clause));
    }
  }
  return clauses;
}

// A reason may tell of the past or of trouble without making its rule any less of a rule.
std::string_view before_reason(std::string_view text) {
  const auto reason = find_cue("reason", text);
  if (!reason || reason->whole.data() == text.data() || !is_english(text)) return text;
  return text.substr(0, static_cast<size_t>(reason->whole.data() - text.data()));
}

std::optional<TypedStatement> weigh(const Clause& clause) {
  const auto& [plain, core] = clause.wording;
  const auto form = std::ranges::find_if(weights(), [&](const Weight& weight) {
    const auto& wording = clause.wording;
    if (weight.name == "announced") return clause.announced;
    return weight.kind == "form" && (has_cue(weight.name, wording.core) ||
                                     (wording.core != wording.plain && has_cue(weight.name, wording.plain)));
  });
  if (form == weights().end()) return std::nullopt;
  TypedStatement statement{.quote = clause.text, .value = core, .confidence = form->value, .cues = {form->name}};
  for (const auto& weight : weights()) {
    if (weight.kind != "signal") continue;
    // These are about the words that are left; the others are about how it was put.
    const std::string& text = contains({"local", "instrumental", "definite"}, weight.name) ? core : plain;
    if (!has_cue(weight.name, weight.value < 0 ? before_reason(text) : text)) continue;
    // Weights come heaviest first, so no number of good signs outweighs a bad one.
    statement.confidence = std::min(statement.confidence + weight.value, surest);
    statement.cues.push_back(weight.name);
  }
  return statement;
}

void add_context(TypedStatement& statement, std::string_view name, bool applies) {
  if (!applies) return;
  statement.confidence += std::ranges::find(weights(), name, &Weight::name)->value;
  statement.cues.emplace_back(name);
}

// "dist/ is generated, so never edit it" keeps its first half.
bool take_antecedent(TypedStatement& statement, const Clause& previous) {
  const std::string& subject = previous.wording.core;
  if (previous.question || previous.pasted || subject.size() > 90 || is_hanging(subject)) return false;
  if (has_cue("pointer", statement.value) || !has_cue("antecedent", subject) || has_cue("trouble", subject))
    return false;
  statement.value = joined_clauses(subject, statement.value);
  statement.quote = spanning(previous.text, statement.quote);
  return true;
}

bool take_reason(TypedStatement& statement, const Clause& clause, const Clause& next) {
  const std::string& reason = next.wording.plain;
  if (next.question || next.pasted || next.sentence > clause.sentence + 1 || !has_cue("continues", reason))
    return false;
  if (statement.value.size() + reason.size() > longest_value) return false;
  statement.value = joined_clauses(statement.value, reason);
  statement.quote = spanning(statement.quote, next.text);
  return true;
}

// Keeps all that are sure, and the best few of the rest.
void thin_out(std::vector<TypedStatement>& statements) {
  std::vector<size_t> order(statements.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](size_t index) { return statements[index].confidence; });
  for (size_t place = 1; place < order.size(); ++place) {
    auto& statement = statements[order[place]];
    const double least = place < most_in_pool ? worth_a_second_place : review_confidence;
    if (statement.confidence < least) statement.value.clear();
  }
  std::erase_if(statements, [](const auto& statement) { return statement.value.empty(); });
}

}  // namespace

std::vector<TypedStatement> find_statements(std::string_view message, bool is_correction) {
  const auto sentences = typed_sentences(message);
  const auto clauses = clauses_in(sentences);
  is_correction = is_correction || (!sentences.empty() && has_cue("correcting", sentences.front().text));
  std::vector<TypedStatement> statements;
  for (size_t index = 0; index < clauses.size(); ++index) {
    const Clause& clause = clauses[index];
    auto statement = clause.question || clause.pasted ? std::nullopt : weigh(clause);
    if (!statement || statement->value.size() > longest_value || has_cue("too_short", statement->value)) continue;
    add_context(*statement, "long", statement->value.size() > long_value);
    if (is_hanging(statement->value)) {
      statement->stands_alone = index > 0 && take_antecedent(*statement, clauses[index - 1]);
      const bool overlaps = !statements.empty() && statements.back().quote.data() == statement->quote.data();
      if (overlaps && statement->confidence > review_confidence) statements.pop_back();
    }
    add_context(*statement, "hanging", !statement->stands_alone);
    add_context(*statement, "correction", is_correction);
    add_context(*statement, "amid_more", sentences.size() >= 3);
    add_context(*statement, "specification", sentences.size() >= specification_sentences && !clause.announced);
    const double ceiling = statement->stands_alone ? surest : review_confidence;
    statement->confidence = std::round(std::min(statement->confidence, ceiling) * 100) / 100;
    const bool is_vague = !statement->stands_alone || statement->confidence < worth_a_second_place;
    if (statement->confidence < pool_confidence || (is_vague && statement->value.size() < shortest_vague)) continue;
    if (index + 1 < clauses.size() && take_reason(*statement, clause, clauses[index + 1])) ++index;
    statement->value = as_sentence(statement->value);
    statements.push_back(std::move(*statement));
  }
  thin_out(statements);
  return statements;
}

}  // namespace cm
