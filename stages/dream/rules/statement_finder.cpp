#include "stages/dream/rules/statement_finder.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>

#include "stages/dream/rules/extractors.h"
#include "stages/dream/rules/weights.h"
#include "stages/dream/rules/wording.h"
#include "text/cues.h"
#include "text/prose.h"

namespace cm::rules {
namespace {

constexpr double surest = 0.95;
// A form below this is common in any talk. Hints can lift it into the pool, and nothing lifts it further.
constexpr double weak_form = 0.40;
// A form from this up says outright that it is meant to last.
constexpr double outright_form = 0.80;
// A signal this bad says that the clause belongs to its task.
constexpr double telling_doubt = -0.15;
// Something doubtful and shorter than this, such as "I prefer that", tells a reviewer nothing.
constexpr size_t shortest_vague = 32;
constexpr size_t long_value = 170;
constexpr size_t longest_value = 320;
// A message this long is a task's specification, whose "must" and "never" end with the task.
constexpr size_t specification_sentences = 14;
constexpr size_t most_in_pool = 2;
constexpr double worth_a_second_place = 0.5;

struct Clause {
  std::string_view text;
  Wording wording;
  const text::Sentence* sentence = nullptr;
  bool question = false;
};

std::vector<Clause> clauses_in(const std::vector<text::Sentence>& sentences) {
  std::vector<Clause> clauses;
  for (const auto& sentence : sentences) {
    if (sentence.pasted) continue;
    // What a question goes on to say is still part of the question.
    bool asking = false;
    for (const auto text : text::clauses_of(sentence.text)) {
      if (text.size() > 2 * longest_value) continue;
      Clause clause{text, wording_of(text), &sentence};
      asking = asking || text::has_cue("question", clause.wording.plain);
      clause.question =
          asking || (text::has_cue("question", text) && !text::has_cue("requested", clause.wording.plain));
      if (!clause.wording.core.empty()) clauses.push_back(std::move(clause));
    }
  }
  return clauses;
}

// A reason neither makes a rule of its clause nor, by telling of the past or of trouble, any less of one.
std::string_view before_reason(std::string_view text) {
  const auto reason = text::find_cue("reason", text);
  if (!reason || reason->whole.data() == text.data() || !text::is_english(text)) return text;
  return text.substr(0, static_cast<size_t>(reason->whole.data() - text.data()));
}

const Weight* form_of(const Clause& clause) {
  const auto plain = before_reason(clause.wording.plain);
  const auto core = before_reason(clause.wording.core);
  const auto& forms = cue_weights().forms;
  const auto form = std::ranges::find_if(forms, [&](const Weight& each) {
    if (each.name == "announced") return clause.sentence->announced;
    return text::has_cue(each.name, core) || (core != plain && text::has_cue(each.name, plain));
  });
  return form == forms.end() ? nullptr : &*form;
}

double rounded(double confidence) {
  return std::round(confidence * 100) / 100;
}

bool is_worth_keeping(const TypedStatement& statement) {
  return rounded(statement.confidence) >= pool_confidence;
}

void add_signals(TypedStatement& statement, const Wording& wording, std::span<const Weight> signals) {
  const auto plain_rule = before_reason(wording.plain);
  const auto core_rule = before_reason(wording.core);
  for (const auto& [name, value] : signals) {
    if (value < 0 && !is_worth_keeping(statement)) return;
    // These are about the words that are left; the others are about how it was put.
    const bool of_core = name == "local" || name == "instrumental" || name == "definite";
    if (!text::has_cue(name, value > 0 ? wording.plain : of_core ? core_rule : plain_rule)) continue;
    // The heaviest come first, so no number of good signs outweighs a bad one.
    statement.confidence = std::min(statement.confidence + value, surest);
    statement.of_one_task = statement.of_one_task || value < telling_doubt;
  }
}

void add_context(TypedStatement& statement, std::string_view name, bool applies) {
  if (applies) statement.confidence += cue_weights().of_context(name);
}

// "dist/ is generated, so never edit it" keeps its first half. Any other first half still helps a reviewer.
void take_antecedent(TypedStatement& statement, const Clause& clause, const Clause& previous) {
  const std::string& subject = previous.wording.core;
  if (previous.question || subject.size() > 90) return;
  statement.stands_alone = !is_hanging(subject) && !text::has_cue("pointer", statement.value) &&
                           text::has_cue("antecedent", subject) && !text::has_cue("trouble", subject);
  if (!statement.stands_alone && previous.sentence != clause.sentence) return;
  statement.quote = text::spanning(previous.text, statement.quote);
  statement.value =
      statement.stands_alone ? joined_clauses(subject, statement.value) : wording_of(statement.quote).core;
}

bool take_reason(TypedStatement& statement, const Clause& clause, const Clause& next) {
  const std::string& reason = next.wording.plain;
  if (next.question || next.sentence > clause.sentence + 1 || !text::has_cue("continues", reason)) return false;
  if (statement.value.size() + reason.size() > longest_value) return false;
  statement.value = joined_clauses(statement.value, reason);
  statement.quote = text::spanning(statement.quote, next.text);
  return true;
}

struct Message {
  std::vector<text::Sentence> sentences;
  std::vector<Clause> clauses;
  bool is_correction = false;
};

void add_surroundings(TypedStatement& statement, const Weight& form, const Message& message, const Clause& clause) {
  const auto beside = [&](auto applies) {
    return std::ranges::any_of(message.clauses, [&](const Clause& other) {
      return other.sentence == clause.sentence && &other != &clause && applies(other);
    });
  };
  const bool implied = form.value < outright_form;
  add_context(statement, "long", clause.wording.core.size() > long_value);
  add_context(statement, "hanging", !statement.stands_alone && form.value >= weak_form);
  add_context(statement, "amid_more", message.sentences.size() >= 3 && form.value >= weak_form);
  add_context(statement, "specification",
              message.sentences.size() >= specification_sentences && !clause.sentence->announced);
  add_context(statement, "diagnosis",
              ascii_lower(clause.wording.core).starts_with("we ") &&
                  beside([](const Clause& other) { return text::has_cue("diagnosing", other.wording.plain); }));
  add_context(statement, "introduced", clause.sentence->introduced);
  add_context(statement, "then_asks",
              implied && form.value >= weak_form && beside([](const Clause& other) { return other.question; }));
  add_context(statement, "one_off",
              implied && beside([](const Clause& other) { return text::has_cue("temporary", other.wording.plain); }));
}

std::optional<TypedStatement> weigh(const Message& message, size_t index) {
  const Clause& clause = message.clauses[index];
  const std::string& core = clause.wording.core;
  if (clause.question || core.size() > longest_value || text::has_cue("too_short", core)) return std::nullopt;
  const Weight* form = form_of(clause);
  if (form == nullptr) return std::nullopt;

  TypedStatement statement{.quote = clause.text, .value = core, .form = form->name, .confidence = form->value};
  const bool is_weak = form->value < weak_form;
  add_context(statement, "correction", message.is_correction);
  add_context(statement, "explained", is_weak && text::has_cue("explaining", clause.sentence->text));
  if (is_weak) add_signals(statement, clause.wording, cue_weights().hints);
  add_signals(statement, clause.wording, cue_weights().signals);
  if (!is_worth_keeping(statement)) return std::nullopt;

  statement.stands_alone = !is_hanging(core);
  if (!statement.stands_alone && index > 0) take_antecedent(statement, clause, message.clauses[index - 1]);
  add_surroundings(statement, *form, message, clause);
  statement.of_one_task = statement.of_one_task || (is_weak && text::has_cue("ordering", clause.wording.plain));

  const double ceiling = statement.stands_alone && !is_weak ? surest : review_confidence;
  statement.confidence = rounded(std::min(statement.confidence, ceiling));
  const bool is_vague = !statement.stands_alone || statement.confidence < worth_a_second_place;
  if (!is_worth_keeping(statement) || (is_vague && statement.value.size() < shortest_vague)) {
    return std::nullopt;
  }
  return statement;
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

std::vector<TypedStatement> find_statements(std::string_view text, bool is_correction) {
  Message message{.sentences = text::typed_sentences(text)};
  message.clauses = clauses_in(message.sentences);
  message.is_correction =
      is_correction || (!message.sentences.empty() && text::has_cue("correcting", message.sentences.front().text));
  const auto& clauses = message.clauses;
  std::vector<TypedStatement> statements;
  for (size_t index = 0; index < clauses.size(); ++index) {
    auto statement = weigh(message, index);
    if (!statement) continue;
    // It has taken in the clause before it: the surer reading stays.
    if (!statements.empty() && statements.back().quote.data() == statement->quote.data()) {
      if (statement->confidence < std::min(statements.back().confidence, review_confidence + 0.01)) continue;
      statements.pop_back();
    }
    if (index + 1 < clauses.size() && take_reason(*statement, clauses[index], clauses[index + 1])) ++index;
    statement->value = as_sentence(statement->value);
    statements.push_back(std::move(*statement));
  }
  thin_out(statements);
  return statements;
}

Candidates extract_statements(const index::Source& source, std::span<const index::Turn> turns) {
  Candidates candidates;
  bool stopped = false;  // the person has stopped the agent, and has not yet said why
  for (const auto& turn : turns) {
    stopped = stopped || turn.kind == index::TurnKind::interrupt || turn.kind == index::TurnKind::refusal;
    if (!turn.is_typed()) continue;
    for (auto& statement : find_statements(turn.text, stopped)) {
      index::Candidate candidate{.value = std::move(statement.value),
                                 .evidence = index::evidence_from(source, turn, statement.quote, turn.origin,
                                                                  index::Grade::guess, statement.confidence)};
      const bool is_outright = contains(Strings{"marked", "absolute"}, statement.form) && statement.confidence >= 0.7;
      if (is_outright && statement.stands_alone) candidate.evidence.grade = index::Grade::order;
      if (!statement.stands_alone) candidate.evidence.doubt = "needs its conversation to be understood";
      candidates.push_back(std::move(candidate));
    }
    stopped = false;
  }
  return candidates;
}

}  // namespace cm::rules
