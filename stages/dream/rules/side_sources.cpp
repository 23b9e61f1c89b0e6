// What an agent wrote down for itself: decisions.log and its memory folders. The origin `agent` keeps all of it in the
// pool, unless a setting trusts it.
#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "stages/dream/rules/extractors.h"
#include "stages/dream/rules/statement_finder.h"
#include "stages/dream/rules/wording.h"
#include "text/cues.h"
#include "text/prose.h"

namespace cm::rules {
namespace {

constexpr double logged_confidence = 0.8;
constexpr double noted_confidence = 0.5;
constexpr double committed_confidence = 0.15;
constexpr size_t longest_note = 240;

std::optional<index::Category> category_named(const std::string& name) {
  const auto category = from_name<index::Category>(name);
  return category ? category : from_name<index::Category>(name + "s");
}

}  // namespace

Candidates extract_logged_decisions(const index::Source& source, std::span<const index::Turn> turns) {
  Candidates candidates;
  for (const auto& turn : turns) {
    const auto line = text::find_cue("decision_line", trim(turn.text));
    if (!line) continue;
    const std::string key(line->groups.at(1));
    const std::string value = one_line(line->groups.at(2));
    // The gate and recall see a value without its key, and "#0b5fff" or "Postgres 16" alone says nothing.
    const bool is_sentence = split(value, ' ').size() > 4 || contains(ascii_lower(value), ascii_lower(key));
    candidates.push_back(
        {.category = category_named(ascii_lower(line->groups.at(0))).value_or(index::Category::conventions),
         .key = key,
         .value = is_sentence ? value : replace_all(key, "_", " ") + ": " + value,
         .evidence =
             index::evidence_from(source, turn, trim(turn.text), turn.origin, index::Grade::noted, logged_confidence)});
  }
  return candidates;
}

Candidates extract_agent_memory(const index::Source& source, std::span<const index::Turn> turns) {
  Candidates candidates;
  for (const auto& turn : turns) {
    if (text::has_cue("note_aside", turn.text)) continue;
    const auto add = [&](std::string_view value, double confidence, std::string_view quote) {
      candidates.push_back(
          {.value = replace_all(value, "**", ""),
           .evidence = index::evidence_from(source, turn, quote, turn.origin, index::Grade::guess, confidence)});
    };
    const size_t before = candidates.size();
    for (const auto& statement : find_statements(turn.text)) {
      if (statement.stands_alone && statement.grade != index::Grade::retraction && is_plain_statement(statement.value))
        add(statement.value, statement.confidence, statement.quote);
    }
    // The agent chose to keep the line, which is a cue in itself.
    const auto sentences = text::typed_sentences(turn.text);
    if (candidates.size() > before || sentences.empty() || turn.text.size() > longest_note) continue;
    const std::string core = wording_of(sentences.front().text).core;
    const bool is_one_word = text::is_english(core) && !contains(core, " ");
    const bool is_whole = core.size() >= 20 && !is_one_word && !is_hanging(core) && !text::has_cue("temporary", core);
    if (is_whole && !text::has_cue("question", sentences.front().text))
      add(as_sentence(core), noted_confidence, sentences.front().text);
  }
  return candidates;
}

// A commit's message says what changed, in the imperative, so nearly every subject reads like a rule. Only two things
// are taken: one tool replacing another, and a rule spelt out in the body.

namespace {

std::optional<index::Candidate> replacement_in(std::string_view subject) {
  auto match = text::find_cue("replacement", subject);
  if (!match) return std::nullopt;
  const std::string_view old_tool = match->first_group();
  const std::string_view new_tool = match->groups.back();
  const int known = (text::has_cue("tool", old_tool) ? 1 : 0) + (text::has_cue("tool", new_tool) ? 1 : 0);
  if (known == 0) return std::nullopt;
  // A subject that goes on, as in "… in the upload script", speaks of one place.
  const bool everywhere =
      trim(subject.substr(match->whole.size())).size() <= 1 || text::has_cue("pull_request_number", subject);
  return index::Candidate{.value = fmt::format("The project uses {}, not {}.", new_tool, old_tool),
                          .evidence = {.confidence = known == 2 && everywhere ? 0.4 : committed_confidence}};
}

}  // namespace

Candidates extract_commit_messages(const index::Source& source, std::span<const index::Turn> turns) {
  Candidates candidates;
  for (const auto& turn : turns) {
    if (turn.kind != index::TurnKind::prompt) continue;
    const std::string_view message = turn.text;
    const std::string_view subject = trim(message.substr(0, message.find('\n')));
    if (auto candidate = replacement_in(subject)) {
      candidate->evidence =
          index::evidence_from(source, turn, subject, turn.origin, index::Grade::guess, candidate->evidence.confidence);
      candidates.push_back(std::move(*candidate));
    }
    // Bodies are wrapped. The copy has the same offsets, so a quote can be taken from the original.
    std::string body(message.substr(std::min(message.find('\n'), message.size())));
    for (size_t at = 1; at + 1 < body.size(); ++at) {
      const bool wraps = body[at - 1] != '\n' && is_letter(body[at + 1]);
      if (body[at] == '\n' && wraps) body[at] = ' ';
    }
    const std::string_view original = message.substr(message.size() - body.size());
    for (auto& statement : find_statements(body)) {
      const bool is_rule = statement.grade == index::Grade::order || contains(statement.features, "cue:marked") ||
                           contains(statement.features, "cue:absolute") || contains(statement.features, "cue:decided");
      if (!statement.stands_alone || !is_rule) continue;
      const auto quote =
          original.substr(static_cast<size_t>(statement.quote.data() - body.data()), statement.quote.size());
      candidates.push_back({.value = std::move(statement.value),
                            .evidence = index::evidence_from(source, turn, quote, turn.origin, index::Grade::guess,
                                                             committed_confidence)});
    }
  }
  return candidates;
}

}  // namespace cm::rules
