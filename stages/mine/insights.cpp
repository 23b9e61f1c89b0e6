#include "stages/mine/insights.h"

#include <re2/re2.h>

#include <algorithm>
#include <optional>

#include "base/unicode.h"
#include "index/sources.h"
#include "text/cues.h"
#include "text/data_points.h"
#include "text/prose.h"
#include "text/statements.h"
#include "text/subjects.h"
#include "text/terms.h"

namespace cm::mine {
namespace {

constexpr size_t longest_title = 100;
constexpr size_t longest_text = 420;
constexpr size_t fewest_terms = 4;
constexpr double weight_of_commit = 0.7;
constexpr double weight_of_note = 1.0;
constexpr double weight_of_reason = 1.0;

// "The issue was that **the pool leaks**, so…" gives "The pool leaks".
std::string title_from(std::string_view sentence) {
  static const RE2 lead(
      R"((?i)^(?:\w+(?:\([^)]*\))?!?: |\[?\d{4}-\d\d-\d\d\S* |.{0,70}?\b(?:(?:root cause|cause|culprit|problem|issue|bug|reason|trick)(?: here)?(?: is| was|:| -)|)"
      R"(turn(?:s|ed) out(?: to be)?|(?:i|we) (?:finally |just )?(?:learn(?:ed|t)|figured out|worked out|found out|discovered|reali[sz]ed)):? (?:that )?))");
  static const RE2 aside(R"(\s*\([^()]*\s[^()]*\)|\*\*)");
  static const RE2 tail(
      R"(^(.{28,}?)(?:, (?:so|which|but|and|because|causing|while|even)\b| (?:where|while|even though) | [—–-] |; |: |。|\. ).*$)");
  std::string title(sentence);
  RE2::GlobalReplace(&title, aside, "");
  RE2::Replace(&title, lead, "");
  const bool starts_with_code = title.starts_with('`');
  title = replace_all(title, "`", "");
  RE2::Replace(&title, tail, R"(\1)");
  if (title.size() > longest_title) {
    const size_t space = title.rfind(' ', longest_title);
    title = space != std::string::npos && space > longest_title / 2 ? title.substr(0, space) + "…"
                                                                    : shorten(title, longest_title);
  }
  static const RE2 ending(R"((?:です|でした)?[\s.:,!。]*$)");
  RE2::Replace(&title, ending, "");
  static const RE2 plain_start("^[a-z]+ ");
  return !starts_with_code && RE2::PartialMatch(title, plain_start) ? capitalised(title) : title;
}

double weight_of(std::string_view sentence) {
  const bool is_measured = text::has_sign("change", sentence) && text::data_points_in(sentence).size() >= 2;
  const bool is_known = text::has_sign("explains", sentence) || text::has_sign("decision", sentence) ||
                        text::has_sign("lesson", sentence);
  const bool gives_reason = text::has_sign("reason", sentence);
  if ((!is_measured && !is_known && !gives_reason) || text::has_sign("unsure", sentence)) return 0;
  return (is_known ? 2 : gives_reason ? weight_of_reason : 0) + (is_measured ? 2 : 0);
}

bool may_hold_insight(std::string_view text) {
  return std::ranges::any_of(std::array{"explains", "decision", "lesson", "change", "reason"},
                             [&](const char* sign) { return text::has_sign(sign, text); });
}

// Its weightiest sentence, and what follows for as long as there is room.
std::optional<Insight> insight_in(const index::Source& source, const index::Turn& turn) {
  if (!may_hold_insight(turn.text)) return std::nullopt;
  std::vector<text::Statement> sentences = text::statements_of(turn.text);
  std::erase_if(sentences, [](const auto& part) {
    return part.kind == text::StatementKind::code || part.kind == text::StatementKind::table_row;
  });
  Insight insight;
  size_t best = 0;
  double total = 0;
  for (size_t index = 0; index < sentences.size(); ++index) {
    const bool opens_section = !sentences[index].headings.empty() &&
                               (index == 0 || sentences[index - 1].headings != sentences[index].headings);
    const double weight =
        weight_of((opens_section ? sentences[index].headings.back() + ": " : "") + sentences[index].text);
    if (weight > weight_of_reason) total += weight;
    if (weight > insight.weight) std::tie(insight.weight, best) = std::pair(weight, index);
  }
  if (insight.weight == 0) return std::nullopt;
  insight.is_faint = total == 0;
  insight.weight += std::clamp(total - insight.weight, 0.0, 4.0) / 2;
  for (size_t index = best; index < std::min(sentences.size(), best + 4); ++index) {
    const std::string& text = sentences[index].text;
    if (index > best && (insight.text.size() + text.size() > longest_text || text::has_sign("unsure", text))) break;
    static const RE2 closed(R"((?:^|[.:!?。]\W*)$)");
    insight.text += (insight.text.empty() ? "" : RE2::PartialMatch(insight.text, closed) ? " " : ". ") + text;
    // "Here is the root cause:" only announces it.
    const bool is_vague =
        text::terms_of(insight.title).size() < fewest_terms || text::has_sign("dangling", insight.title);
    if (is_vague && (index == best || sentences[index - 1].text.ends_with(':') ||
                     contains(sentences[index - 1].text, "root cause")))
      insight.title = title_from(text);
  }
  if (text::has_sign("dangling", insight.title) || text::terms_of(insight.title).size() < 3) insight.weight /= 2;
  if (text::terms_of(insight.title).size() < 2 || text::terms_of(insight.text).size() < fewest_terms)
    return std::nullopt;
  insight.text = shorten(replace_all(insight.text, "**", ""), longest_text);
  insight.evidence.push_back(index::evidence_from(source, turn, insight.text, turn.origin));
  return insight;
}

// A commit or an agent's note was written to be kept, so even a plain one counts for a little.
Insight written_insight(const index::Source& source, const index::Turn& turn) {
  const bool is_commit = source.kind == index::commit_kind;
  const auto found = insight_in(source, turn);
  const std::string text = shorten(one_line(turn.text), longest_text);
  const auto first_sentences = text::sentences_of(split_lines(turn.text).front());
  return {
      .title = found && !is_commit ? found->title : title_from(first_sentences.empty() ? "" : first_sentences.front()),
      .text = text,
      .weight = (is_commit ? weight_of_commit : weight_of_note) + (found ? std::max(found->weight, 1.3) : 0),
      .evidence = {index::evidence_from(source, turn, text, turn.origin)}};
}

bool stands_alone(std::string_view title, size_t fewest_words) {
  constexpr size_t most_words = 16;
  const size_t words = split(title, ' ').size();
  return (!text::is_english(title) || (words >= fewest_words && words <= most_words)) && text::names_a_subject(title) &&
         !text::has_sign("private_title", title) && !text::has_sign("dangling", title);
}

// A reply is written for someone who was there. The commit that followed it and the conversation's title are written
// for strangers, so they name the insight where they are about the same. Empty if nothing will do.
std::string title_for_strangers(const Insight& insight, const index::Source& source,
                                std::span<const index::Turn> later) {
  for (const auto& turn : later) {
    if (turn.kind != index::TurnKind::command || turn.outcome != index::Outcome::ok) continue;
    const std::string commit = text::commit_subject_in(turn.text);
    if (commit.empty()) continue;
    std::string title = title_from(commit);
    if (text::shared_terms(title, insight.text) >= 2 && stands_alone(title, 5)) return title;
    break;
  }
  // Only a name from code is left with a small first letter.
  if (stands_alone(insight.title, 6) && !is_lower(insight.title.front())) return insight.title;
  const bool title_fits = text::shared_terms(source.title, insight.text) >= 2 && stands_alone(source.title, 4);
  return title_fits ? source.title : "";
}

}  // namespace

std::vector<Insight> insights_in(const index::Source& source, std::span<const index::Turn> turns) {
  std::vector<Insight> insights;
  const bool is_written = !source.is_conversation();
  const index::Turn* request = nullptr;
  int tool_calls = 0;
  for (const auto& turn : turns) {
    if (!turn.is_typed() && turn.kind != index::TurnKind::reply) {
      ++tool_calls;
      continue;
    }
    if (is_written) {
      const bool is_someone_elses = source.kind == index::commit_kind && turn.origin == index::Origin::agent;
      if (!is_someone_elses && text::terms_of(turn.text).size() >= 2) insights.push_back(written_insight(source, turn));
      continue;
    }
    if (turn.is_typed()) std::tie(request, tool_calls) = std::pair(&turn, 0);
    auto insight = insight_in(source, turn);
    if (!insight) continue;
    insight->title = title_for_strangers(*insight, source, turns.subspan(static_cast<size_t>(&turn - turns.data())));
    if (insight->title.empty()) continue;
    // What took long to find is more likely to be worth telling.
    if (!insight->is_faint) insight->weight += std::min(tool_calls, 20) / 20.0;
    if (request != nullptr && request != &turn && text::terms_of(request->text).size() >= 3) {
      insight->evidence.push_back(
          index::evidence_from(source, *request, shorten(one_line(request->text), 200), request->origin));
    }
    insight->is_from_conversation = true;
    insights.push_back(std::move(*insight));
  }
  return insights;
}

}  // namespace cm::mine
