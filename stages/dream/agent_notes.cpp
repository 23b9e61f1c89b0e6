// What an agent wrote down for itself: decisions.log and its memory folders. The origin `agent` keeps all of it in the
// pool, unless a setting trusts it.
#include <algorithm>

#include "stages/dream/cues.h"
#include "stages/dream/extractors.h"
#include "stages/dream/prose.h"
#include "stages/dream/statement_finder.h"
#include "stages/dream/wording.h"

namespace cm {
namespace {

constexpr double logged_confidence = 0.8;
constexpr double noted_confidence = 0.5;
constexpr size_t longest_note = 240;

std::optional<Category> category_named(const std::string& name) {
  const auto category = from_name<Category>(name);
  return category ? category : from_name<Category>(name + "s");
}

}  // namespace

Candidates extract_logged_decisions(const Source& source, std::span<const Turn> turns) {
  Candidates candidates;
  for (const auto& turn : turns) {
    const auto line = find_cue("decision_line", trim(turn.text));
    if (!line) continue;
    const std::string key(line->groups.at(1));
    const std::string value = one_line(line->groups.at(2));
    // The gate and recall see a value without its key, and "#0b5fff" or "Postgres 16" alone says nothing.
    const bool is_sentence = split(value, ' ').size() > 4 || contains(ascii_lower(value), ascii_lower(key));
    candidates.push_back({.category = category_named(ascii_lower(line->groups.at(0))).value_or(Category::conventions),
                          .key = key,
                          .value = is_sentence ? value : replace_all(key, "_", " ") + ": " + value,
                          .confidence = logged_confidence,
                          .evidence = evidence_from(source, turn, trim(turn.text), turn.origin)});
  }
  return candidates;
}

Candidates extract_agent_memory(const Source& source, std::span<const Turn> turns) {
  Candidates candidates;
  for (const auto& turn : turns) {
    if (has_cue("note_aside", turn.text)) continue;
    const auto add = [&](std::string_view value, double confidence, std::string_view quote) {
      candidates.push_back({.value = replace_all(value, "**", ""),
                            .confidence = confidence,
                            .evidence = evidence_from(source, turn, quote, turn.origin)});
    };
    const size_t before = candidates.size();
    for (const auto& statement : find_statements(turn.text)) {
      if (statement.stands_alone) add(statement.value, statement.confidence, statement.quote);
    }
    // The agent chose to keep the line, which is a cue in itself.
    const auto sentences = typed_sentences(turn.text);
    if (candidates.size() > before || sentences.empty() || turn.text.size() > longest_note) continue;
    const std::string core = wording_of(sentences.front().text).core;
    const bool is_one_word = is_english(core) && !contains(core, " ");
    const bool is_whole = core.size() >= 20 && !is_one_word && !is_hanging(core) && !has_cue("temporary", core);
    if (is_whole && !has_cue("question", sentences.front().text))
      add(as_sentence(core), noted_confidence, sentences.front().text);
  }
  return candidates;
}

}  // namespace cm
