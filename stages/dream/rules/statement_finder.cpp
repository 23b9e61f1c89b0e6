#include "stages/dream/rules/statement_finder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <set>
#include <span>

#include "base/lists.h"
#include "stages/dream/rules/extractors.h"
#include "stages/dream/rules/framing.h"
#include "stages/dream/rules/orders.h"
#include "stages/dream/rules/wording.h"
#include "text/cues.h"
#include "text/prose.h"
#include "text/words.h"
#include "text/worth.h"

namespace cm::rules {
namespace {

constexpr double order_confidence = 0.9;
// Under this a guess is not worth storing, unless it is plain.
constexpr double pool_confidence = 0.16;
constexpr double pool_confidence_of_task = 0.25;
// Whoever gave an order looks for it in the inbox.
constexpr double doubted_order_confidence = 0.5;
constexpr size_t most_guesses = 3;
// Something shorter that does not stand alone, such as "I prefer that", tells a reviewer nothing.
constexpr size_t shortest_vague = 32;
constexpr size_t longest_with_reason = 170;
constexpr size_t longest_value = 320;

// Clauses of one sentence that cannot be parted without changing what they say.
struct Passage {
  std::string_view head;
  std::vector<std::string_view> tails;  // reasons and exceptions, in which "it" is the head
  bool is_question = false;
};

// A task, a question or a remark, which neither limits a rule beside it nor needs it.
bool is_aside(std::string_view clause) {
  const std::string plain = wording_of(clause).plain;
  if (plain.empty()) return true;
  for (const auto* cue : {"exception", "time_limit", "reported", "supposing", "content", "retracting"}) {
    if (text::has_cue(cue, plain)) return false;
  }
  return (text::has_cue("aside", plain) || text::has_cue("question", plain)) && !is_outright(wording_of(clause));
}

bool is_question(std::string_view clause) {
  const std::string plain = wording_of(clause).plain;
  return text::has_cue("question", plain) || (text::has_cue("question", clause) && !text::has_cue("requested", plain));
}

std::vector<Passage> passages_in(std::string_view sentence) {
  std::vector<Passage> passages;
  // A condition may govern every order of its sentence.
  const bool is_qualified = text::has_cue("qualifying", wording_of(sentence).core);
  for (const auto clause : text::clauses_of(sentence)) {
    const Wording wording = wording_of(clause);
    if (wording.core.empty() && passages.empty() && !text::has_cue("lasting_order", clause)) continue;
    if (!passages.empty()) {
      Passage& last = passages.back();
      const Wording before = wording_of(last.head);
      const bool limits = text::has_cue("qualifying", wording.plain);
      const bool is_order = is_outright(wording);
      if (!is_question(clause) && !is_order && !before.core.empty() &&
          (text::has_cue("continues", wording.plain) || (is_hanging(wording.core) && limits))) {
        last.tails.push_back(clause);
        continue;
      }
      const bool contrasts = text::has_cue("contrasting", text::spanning(last.head.substr(last.head.size()), clause));
      const bool after_aside = is_aside(last.head) && (is_order || !limits);
      const bool own_aside = is_aside(clause) && !limits && !contrasts;
      // In "never X, always Y", Y is what to do instead, and means too much alone.
      const bool is_remedy = text::has_cue("ban_and_remedy", text::spanning(last.head, clause));
      const bool both_orders = is_order && !is_qualified && is_outright(before) && !dangles(wording) && !is_remedy;
      if (!after_aside && !own_aside && !both_orders) {
        last.is_question = last.is_question || is_question(clause);
        const bool has_antecedent = is_order && is_hanging(wording.core) && text::has_cue("antecedent", before.core);
        if (last.tails.empty() && !has_antecedent) {
          last.head = text::spanning(last.head, clause);
        } else {
          last.tails.push_back(clause);
        }
        continue;
      }
    }
    // What a question goes on to say is still part of the question.
    const bool goes_on = !passages.empty() && text::has_cue("question", wording_of(passages.back().head).plain);
    passages.push_back({.head = clause, .is_question = goes_on || is_question(clause)});
  }
  return passages;
}

struct Message {
  std::vector<FramedSentence> sentences;
  Occasion occasion;
};

// Sentences that go on with the one before: its exceptions, and one reason.
size_t take_sequels(Passage& passage, const Message& message, size_t at) {
  size_t next = at + 1;
  for (; next < message.sentences.size(); ++next) {
    const FramedSentence& sequel = message.sentences[next];
    const Wording wording = wording_of(sequel.typed);
    if (sequel.introduces || is_question(sequel.typed) || is_outright(wording)) break;
    if (text::has_cue("takes_it_back", sequel.typed) || text::has_cue("slip", sequel.typed)) break;
    const bool limits = text::has_cue("limits_it", sequel.typed) || text::has_cue("exception", wording.plain);
    const bool explains = next == at + 1 && passage.tails.empty() && text::has_cue("continues", wording.plain) &&
                          passage.head.size() + wording.plain.size() <= longest_with_reason;
    if ((!limits || is_aside(sequel.typed)) && !explains) break;
    passage.tails.push_back(sequel.typed);
  }
  return next;
}

Strings features_of(const Wording& wording, const TypedStatement& statement, const Message& message, size_t at) {
  std::set<std::string> features{"bias"};
  for (const auto& cue : text::weighed_cues()) {
    if (text::has_cue(cue, wording.plain) || (wording.core != wording.plain && text::has_cue(cue, wording.core))) {
      features.insert("cue:" + cue);
    }
  }
  for (const auto& word : text::words_of(wording.plain)) {
    if (word.script == text::Script::spaced) features.insert("word:" + text::english_stem(word.text));
  }
  const auto note = [&](const char* name, bool applies) {
    if (applies) features.insert(name);
  };
  note("turn:stopped_agent", message.occasion.stopped_agent);
  note("turn:opens", message.occasion.opens);
  note("turn:correcting", text::has_cue("correcting", message.sentences.front().typed));
  note("sentence:first", at == 0);
  note("sentence:item", message.sentences[at].is_item);
  note("sentence:hanging", !statement.stands_alone);
  note("sentence:plain", is_plain_statement(statement.value));
  features.insert(fmt::format("turn:length{}", std::bit_width(std::min<size_t>(message.sentences.size(), 16))));
  features.insert(fmt::format("sentence:length{}", std::bit_width(statement.value.size() / 16)));
  return {features.begin(), features.end()};
}

// What the next sentences do to a statement that they do not merely limit.
enum class Sequel { none, voids, retracts };

Sequel sequel_to(const Message& message, size_t next) {
  // What follows a list speaks of all its items.
  while (next < message.sentences.size() && message.sentences[next].is_item && message.sentences[next - 1].is_item &&
         !text::has_cue("slip", message.sentences[next].typed)) {
    ++next;
  }
  for (const auto& sentence : std::span(message.sentences).subspan(next)) {
    if (text::has_cue("takes_it_back", sentence.typed)) return Sequel::retracts;
    if (text::has_cue("slip", sentence.typed) || text::has_cue("disowning", sentence.typed)) return Sequel::voids;
    if (!wording_of(sentence.typed).plain.empty()) break;
  }
  return Sequel::none;
}

// A correction that opens its sentence is of something earlier.
bool corrects_itself(std::string_view sentence) {
  const auto slip = text::find_cue("slip", sentence);
  return slip && slip->whole.begin() != sentence.begin();
}

std::optional<TypedStatement> statement_of(Passage passage, bool ends_sentence, const Message& message, size_t at) {
  const FramedSentence& sentence = message.sentences[at];
  if (passage.is_question || passage.head.size() > 2 * longest_value) return std::nullopt;
  const size_t next = ends_sentence ? take_sequels(passage, message, at) : at + 1;
  const Wording wording = wording_of(passage.head);
  if (wording.core.empty() || text::has_cue("too_short", wording.core)) return std::nullopt;

  TypedStatement statement{.quote = text::spanning(sentence.quote, message.sentences[next - 1].typed),
                           .value = wording.core};
  bool is_order =
      is_outright(wording) ||
      (sentence.frame == Frame::unclear && sentence.is_item && is_outright(wording_of(sentence.typed))) ||
      (sentence.frame == Frame::rules && !text::has_cue("no_order", wording.core) && !is_aside(passage.head));
  Wording whole = wording;
  for (const auto tail : passage.tails) {
    const Wording more = wording_of(tail);
    if (more.plain.empty()) continue;
    is_order = is_order || (is_outright(more) && text::has_cue("antecedent", wording.core) &&
                            !text::has_cue("trouble", wording.core) && !text::has_cue("pointer", more.core));
    statement.value = joined_clauses(statement.value, more.plain);
    whole.plain += "; " + more.plain;
  }
  const bool is_void = text::has_cue("time_limit", before_reason(whole.plain)) || corrects_itself(sentence.text) ||
                       text::has_cue("supposing", wording.plain) ||
                       text::has_cue("fault", before_reason(wording.core)) ||
                       text::has_cue("carries_words", wording.plain) || text::has_cue("disowning", whole.plain);
  const Sequel sequel = sequel_to(message, next);
  if (sentence.frame != Frame::retracted && (is_void || sequel == Sequel::voids)) return std::nullopt;
  if (statement.value.size() > longest_value) return std::nullopt;
  statement.stands_alone = !dangles(wording);
  if (!statement.stands_alone && statement.value.size() < shortest_vague) return std::nullopt;
  statement.value = as_sentence(statement.value);

  if (sentence.frame == Frame::retracted || sequel == Sequel::retracts) {
    statement.grade = index::Grade::retraction;
    return statement.stands_alone ? std::optional(statement) : std::nullopt;
  }
  if (!statement.stands_alone) {
    statement.doubt = "needs its conversation to be understood";
  } else if (is_order) {
    statement.doubt = doubt_about(wording, message.sentences, at, next);
    for (const auto tail : passage.tails) {
      if (statement.doubt.empty()) statement.doubt = doubt_in_sequel(wording_of(tail));
    }
    if (statement.doubt.empty()) statement.grade = index::Grade::order;
  }
  statement.features = features_of(wording, statement, message, at);
  double log_odds = 0;
  for (const auto& feature : statement.features) log_odds += text::worth_of(feature);
  statement.confidence = std::round(text::chance_from(log_odds) * 1000) / 1000;
  if (is_order && statement.stands_alone) {
    const bool is_sure = statement.grade == index::Grade::order;
    statement.confidence = std::max(statement.confidence, is_sure ? order_confidence : doubted_order_confidence);
  }
  return statement;
}

// "Sorry, I meant pnpm" takes back the last thing that the message before it said.
std::optional<index::Candidate> slip_corrected_by(const index::Turn& turn, const index::Source& source,
                                                  Candidates& candidates, index::RowId previous_turn) {
  if (candidates.empty() || candidates.back().evidence.turn != previous_turn) return std::nullopt;
  const auto sentences = text::typed_sentences(turn.text);
  const auto opening = first_few(sentences, 2);
  const auto correction = std::ranges::find_if(opening, [](const text::Sentence& sentence) {
    return text::has_cue("slip", sentence.text) || text::has_cue("takes_it_back", sentence.text) ||
           text::has_cue("disowning", sentence.text);
  });
  if (correction == opening.end()) return std::nullopt;
  index::Candidate slip = std::move(candidates.back());
  candidates.pop_back();
  for (auto& other : candidates) {
    if (other.evidence.turn != previous_turn || other.evidence.grade != index::Grade::order) continue;
    other.evidence.grade = index::Grade::guess;
    other.evidence.doubt = "the next message corrects something";
  }
  if (slip.evidence.grade == index::Grade::guess) return std::nullopt;
  // A run between the two messages may have published it.
  slip.evidence = index::evidence_from(source, turn, correction->text, turn.origin, index::Grade::retraction);
  return slip;
}

}  // namespace

bool is_plain_statement(std::string_view value) {
  const std::string core = wording_of(value).core;
  const auto has = [&](const char* cue) { return text::has_cue(cue, before_reason(core)); };
  return std::ranges::any_of(std::array{"marked", "absolute", "decided", "preference", "project_fact", "practice",
                                        "choice", "routine", "generic_rule", "generic_fact", "decision"},
                             has) &&
         std::ranges::none_of(std::array{"temporary", "local", "musing", "trouble", "steering", "instrumental"}, has);
}

std::vector<TypedStatement> read_statements(std::string_view text, Occasion occasion) {
  const Message message{framed_sentences(text), occasion};
  std::vector<TypedStatement> statements;
  for (size_t at = 0; at < message.sentences.size(); ++at) {
    const FramedSentence& sentence = message.sentences[at];
    const bool is_taken = !statements.empty() && statements.back().quote.end() >= sentence.typed.end();
    if (is_taken || sentence.frame == Frame::foreign || sentence.introduces) continue;
    // Its lead-in holds for all of it.
    const std::vector<Passage> passages =
        sentence.frame == Frame::unclear
            ? std::vector<Passage>{{.head = sentence.text, .is_question = is_question(sentence.typed)}}
            : passages_in(sentence.text);
    for (const auto& passage : passages) {
      const bool is_last = std::all_of(&passage + 1, passages.data() + passages.size(),
                                       [](const Passage& later) { return is_aside(later.head); });
      if (auto statement = statement_of(passage, is_last, message, at)) statements.push_back(std::move(*statement));
    }
  }
  return statements;
}

std::vector<TypedStatement> find_statements(std::string_view text, Occasion occasion) {
  std::vector<TypedStatement> statements = read_statements(text, occasion);
  std::vector<double> best;
  for (const auto& statement : statements) {
    if (statement.grade == index::Grade::guess) best.push_back(statement.confidence);
  }
  std::ranges::sort(best, std::greater());
  const double least = std::max(pool_confidence, best.size() > most_guesses ? best[most_guesses - 1] : 0);
  std::erase_if(statements, [&](const TypedStatement& statement) {
    const bool sounds_like_a_rule = !statement.doubt.empty() || contains(statement.features, "sentence:plain") ||
                                    text::has_cue("announces_change", statement.quote);
    if (statement.grade != index::Grade::guess || (statement.stands_alone && sounds_like_a_rule)) return false;
    const bool is_task = contains(statement.features, "cue:aside") || contains(statement.features, "cue:task");
    return statement.confidence < std::max(least, is_task ? pool_confidence_of_task : 0);
  });
  return statements;
}

Occasion occasion_of(std::span<const index::Turn> turns, size_t at) {
  Occasion occasion{.stopped_agent = turns[at].kind == index::TurnKind::refusal, .opens = true};
  for (; at > 0 && occasion.opens; --at) {
    occasion.stopped_agent = occasion.stopped_agent || turns[at - 1].kind == index::TurnKind::interrupt;
    occasion.opens = !turns[at - 1].is_typed();
  }
  return occasion;
}

Candidates extract_statements(const index::Source& source, std::span<const index::Turn> turns) {
  Candidates candidates;
  index::RowId previous = 0;
  for (size_t at = 0; at < turns.size(); ++at) {
    const index::Turn& turn = turns[at];
    if (!turn.is_typed()) continue;
    if (auto slip = slip_corrected_by(turn, source, candidates, previous)) candidates.push_back(std::move(*slip));
    for (auto& statement : find_statements(turn.text, occasion_of(turns, at))) {
      candidates.push_back({.value = std::move(statement.value),
                            .evidence = index::evidence_from(source, turn, statement.quote, turn.origin,
                                                             statement.grade, statement.confidence)});
      candidates.back().evidence.doubt = statement.doubt;
    }
    previous = turn.id;
  }
  return candidates;
}

}  // namespace cm::rules
