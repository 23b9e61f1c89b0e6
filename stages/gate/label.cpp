#include "stages/gate/label.h"

#include <re2/re2.h>

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/resources.h"
#include "base/unicode.h"
#include "text/cues.h"

namespace cm::gate {
namespace {

constexpr std::string_view labels_file = "data/cues/labels.txt";
constexpr size_t longest_key = 36;

struct LabelRule {
  Label label;
  std::unique_ptr<RE2> pattern;
};

LabelRule parse_rule(const std::string& line) {
  static const RE2 shape(R"((\w+) \| (.+?) \| (.+))");
  std::string category;
  std::string key;
  std::string pattern;
  if (!RE2::FullMatch(line, shape, &category, &key, &pattern) || !from_name<index::Category>(category)) {
    fail("{}: expected `category | key | pattern`, not \"{}\"", labels_file, line);
  }
  LabelRule rule{{key, *from_name<index::Category>(category)}, std::make_unique<RE2>("(?i)" + pattern, RE2::Quiet)};
  if (!rule.pattern->ok()) fail("{}: bad pattern: {}", labels_file, rule.pattern->error());
  return rule;
}

std::vector<LabelRule> load_rules() {
  Strings lines = list_resource(labels_file);
  std::ranges::stable_partition(lines,
                                [](const auto& line) { return !contains(built_in_resource(labels_file), line); });
  std::vector<LabelRule> rules;
  rules.reserve(lines.size());
  for (const auto& line : lines) rules.push_back(parse_rule(line));
  return rules;
}

// The first run of words that carry meaning, which in English is usually a noun phrase.
std::string first_phrase(std::string_view text) {
  constexpr std::string_view punctuation = "`\"'*()[],.;:!?";
  Strings phrase;
  for (auto word : split(text, ' ')) {
    const bool closes = word.ends_with(',') || word.ends_with(';') || word.ends_with(':');
    word = word.substr(0, word.find_last_not_of(punctuation) + 1);
    word.remove_prefix(std::min(word.find_first_not_of("`\"'*(["), word.size()));
    if (word.empty() || text::has_cue(phrase.empty() ? "filler" : "phrase_end", word)) {
      if (phrase.empty()) continue;
      break;
    }
    const bool capital_only_by_place = word.data() == text.data() && word.substr(1) == ascii_lower(word.substr(1));
    if (!phrase.empty() && join(phrase, " ").size() + word.size() >= longest_key) break;
    phrase.push_back(capital_only_by_place ? ascii_lower(word) : std::string(word));
    if (closes || phrase.size() == 3) break;
  }
  return join(phrase, " ");
}

std::string key_from_words(const index::Vocabulary& vocabulary, std::string_view statement) {
  const auto topic = text::find_cue("topic", statement);
  std::string key = topic ? first_phrase(topic->first_group()) : "";
  if (key.empty() && text::is_english(statement)) key = first_phrase(statement);
  if (!key.empty()) return key;
  if (const Strings concepts = vocabulary.concepts_in(statement); !concepts.empty()) return concepts.front();
  const auto noun = text::find_cue("noun", statement);
  return noun ? std::string(noun->whole) : "note";
}

}  // namespace

Label label_statement(const index::Vocabulary& vocabulary, std::string_view statement) {
  static const auto rules = load_rules();
  // A rule is not about its exception or its reason.
  const std::string text = text::rewrite_by_cues("without_asides", one_line(statement));
  const auto rule =
      std::ranges::find_if(rules, [&](const auto& each) { return RE2::PartialMatch(text, *each.pattern); });
  Label label = rule == rules.end() ? Label{"*"} : rule->label;
  if (label.key == "*") label.key = shorten(key_from_words(vocabulary, text), longest_key);
  return label;
}

}  // namespace cm::gate
