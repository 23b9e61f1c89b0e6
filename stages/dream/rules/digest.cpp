#include "stages/dream/rules/digest.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/unicode.h"
#include "stages/dream/rules/own_names.h"
#include "stages/dream/rules/statement_finder.h"
#include "stages/dream/rules/wording.h"
#include "text/article.h"
#include "text/cues.h"
#include "text/prose.h"

namespace cm::rules {
namespace {

constexpr size_t most_concepts = 12;
constexpr size_t most_section_concepts = 5;
constexpr size_t most_data_points = 8;
constexpr size_t most_sections = 40;
// The gist of a turn is at its start; reading no further keeps a backfill fast.
constexpr size_t prompt_gist = 1000;
constexpr size_t reply_gist = 500;

bool is_request(const index::Turn& turn) {
  return turn.kind == index::TurnKind::prompt || turn.kind == index::TurnKind::brief;
}

std::string gist_of(const index::Turn& turn) {
  if (turn.is_typed() || turn.kind == index::TurnKind::brief) return shorten(turn.text, prompt_gist);
  return turn.kind == index::TurnKind::reply ? shorten(turn.text, reply_gist) : "";
}

// The first sentence that says something, or nothing for "yes" and "go on".
std::string title_of(std::string_view message) {
  const std::string start = shorten(message, prompt_gist);
  for (const auto& sentence : text::typed_sentences(start)) {
    const std::string plain = wording_of(sentence.text).plain;
    if (plain.size() < 16 || text::has_cue("small_talk", plain)) continue;
    std::string title = as_sentence(text::rewrite_by_cues("title", plain));
    if (title.ends_with("。")) title.resize(title.size() - 3);
    title.resize(title.find_last_not_of(".:") + 1);
    return sentence.text.ends_with('?') && !text::has_cue("requested", plain) ? title + "?" : title;
  }
  return "";
}

Strings concepts_of(const index::Vocabulary& vocabulary, std::span<const index::Turn> turns) {
  std::string text;
  for (size_t index = 0; index < turns.size(); ++index) {
    // Only the reply that ends an exchange: those before it narrate tool calls.
    const bool ends_exchange = index + 1 == turns.size() || turns[index + 1].is_typed();
    if (turns[index].kind != index::TurnKind::reply || ends_exchange) text += gist_of(turns[index]) + "\n";
  }
  return vocabulary.concepts_in(text);
}

// A section starts at a request with content, once the one before it has seen some work.
void add_sections(const index::Vocabulary& vocabulary, std::span<const index::Turn> turns, index::Entry& entry) {
  const size_t least_turns = std::max<size_t>(2, turns.size() / most_sections);
  std::vector<size_t> starts;
  for (size_t index = 0; index < turns.size(); ++index) {
    if (!is_request(turns[index]) || (!starts.empty() && index - starts.back() < least_turns)) continue;
    const std::string title = title_of(turns[index].text);
    if (title.empty()) continue;
    starts.push_back(starts.empty() ? 0 : index);
    entry.sections.push_back({.id = std::to_string(starts.size()), .title = shorten(title, 160)});
  }
  if (starts.empty() && !turns.empty()) {
    starts.push_back(0);
    entry.sections.push_back({.id = "1", .title = shorten(one_line(turns.front().text), 90)});
  }
  starts.push_back(turns.size());

  std::vector<std::pair<std::string, double>> totals;
  for (size_t index = 0; index < entry.sections.size(); ++index) {
    index::Section& section = entry.sections[index];
    const auto part = turns.subspan(starts[index], starts[index + 1] - starts[index]);
    section.first_line = std::ranges::min_element(part, {}, &index::Turn::line)->line;
    section.last_line = std::ranges::max_element(part, {}, &index::Turn::line)->line;
    section.concepts = concepts_of(vocabulary, part);
    double share = 1;
    for (const auto& name : section.concepts) {
      auto total = std::ranges::find(totals, name, [](const auto& pair) { return pair.first; });
      if (total == totals.end()) total = totals.insert(total, {name, 0});
      total->second += share;
      share *= 0.8;
    }
    section.concepts.resize(std::min(section.concepts.size(), most_section_concepts));
  }
  std::ranges::stable_sort(totals, std::greater<>(), [](const auto& pair) { return pair.second; });
  totals.resize(std::min(totals.size(), most_concepts));
  for (const auto& [name, total] : totals) entry.concepts.push_back(name);
}

// Each figure is named by the words that lead up to it.
void add_data_points(std::string_view text, std::vector<text::DataPoint>& points) {
  if (!text::has_cue("measurement", text)) return;
  for (const auto& sentence : text::typed_sentences(text)) {
    const auto figure = text::find_cue("measurement", sentence.text);
    if (!figure || points.size() >= most_data_points) continue;
    const std::string lead = replace_all(sentence.text.substr(0, figure->whole.data() - sentence.text.data()), "*", "");
    const auto name = text::find_cue("measured_thing", lead);
    if (!name) continue;
    text::DataPoint point{std::string(name->first_group()), std::string(figure->whole)};
    const bool repeats = std::ranges::any_of(
        points, [&](const text::DataPoint& other) { return other.value == point.value || other.name == point.name; });
    if (repeats || text::has_cue("idle_figure", point.name) || text::has_cue("idle_figure", point.value)) continue;
    points.push_back(std::move(point));
  }
}

// The last explanation of a fault, which is the one that held.
std::string root_cause_in(std::span<const index::Turn> turns) {
  for (size_t left = turns.size(); left > 0; --left) {
    const index::Turn& turn = turns[left - 1];
    const std::string gist = turn.kind == index::TurnKind::reply ? gist_of(turn) : "";
    if (!text::has_cue("root_cause", gist)) continue;
    for (const auto& sentence : text::typed_sentences(gist)) {
      const std::string plain = wording_of(replace_all(sentence.text, "**", "")).plain;
      const bool whole = plain.size() > 40 && !plain.ends_with(':') && !plain.ends_with("…");
      if (whole && text::has_cue("root_cause", plain) && !text::has_cue("musing", plain)) return plain;
    }
  }
  return "";
}

std::string locale_of(std::span<const index::Turn> turns) {
  std::map<std::string, int> votes{{"en", 0}};
  for (const auto& turn : turns) {
    if (!turn.is_typed() && turn.kind != index::TurnKind::brief) continue;
    const std::string locale = text::locale_by_script(std::string_view(turn.text).substr(0, 200));
    // People who write another language also type "push" and paste logs.
    votes[locale] += locale == "en" ? 1 : 2;
  }
  return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

// Of the first few words that say something.
std::string short_slug_of(std::string title) {
  constexpr size_t longest_word = 39;
  static const RE2 contraction(R"(\w+['’]\w+)");
  RE2::GlobalReplace(&title, contraction, " ");
  const std::string whole = text::slug_of(title);
  Strings words;
  for (const auto word : split(whole, '-')) {
    if (!text::has_cue("slug_filler", word)) words.push_back(shorten(word, longest_word));
  }
  words.resize(std::min<size_t>(words.size(), text::is_english(title) ? 5 : 3));
  return text::slug_of(join(words, "-"));
}

bool is_plainly_stated(const index::Candidate& memory) {
  return memory.evidence.origin == index::Origin::person &&
         (index::is_firm(memory.evidence) ||
          (memory.evidence.grade == index::Grade::guess && is_plain_statement(memory.value)));
}

// Called a decision, or a choice with its reason. A bare rule is only evergreen.
bool is_named_decision(const index::Candidate& memory) {
  return is_plainly_stated(memory) &&
         (text::has_cue("decided", memory.evidence.quote) ||
          (text::has_cue("decision", memory.value) && text::has_cue("reason", memory.value)));
}

}  // namespace

index::ImportanceFactors digest_turns(const index::Vocabulary& vocabulary, const index::Source& source,
                                      std::span<const index::Turn> turns, index::Entry& entry) {
  add_sections(vocabulary, turns, entry);
  for (auto& name : own_names_in(vocabulary, turns)) entry.concepts.push_back(std::move(name));
  for (const auto& turn : turns) add_data_points(gist_of(turn), entry.data_points);
  entry.locale = locale_of(turns);

  std::string subject = one_line(source.title);
  if (subject.empty()) subject = entry.sections.empty() ? "Nothing was said" : entry.sections.front().title;
  const std::string cause = root_cause_in(turns);
  const std::string stop = !text::is_english(subject) ? "。" : subject.ends_with('?') ? " " : ". ";
  entry.thesis = shorten(cause.empty() ? subject : subject + stop + cause, 280);
  entry.slug = short_slug_of(std::string(subject));
  if (entry.slug.empty()) entry.slug = short_slug_of(source.id);

  return {.measurements = entry.data_points.size() >= 3,
          .root_cause = !cause.empty(),
          .named_decision = std::ranges::any_of(entry.memories, is_named_decision),
          .evergreen = std::ranges::any_of(entry.memories, is_plainly_stated)};
}

}  // namespace cm::rules
