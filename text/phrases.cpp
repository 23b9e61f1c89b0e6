#include "text/phrases.h"

#include <algorithm>

#include "base/resources.h"
#include "base/strings.h"

namespace cm::text {
namespace {

void extend(std::string& path, std::string_view key) {
  if (!path.empty()) path += ' ';
  path += key;
}

std::string_view gap_before(std::span<const Word> words, size_t index) {
  return {words[index - 1].written.end(), words[index].written.begin()};
}

bool continues_phrase(std::span<const Word> words, size_t index) {
  return words[index].attached || gap_before(words, index) == " " || gap_before(words, index) == "・";
}

bool is_written_as_name(std::span<const Word> words, size_t index) {
  if (words[index].follows_backtick) return true;
  const bool has_next = index + 1 < words.size();
  if (has_next && words[index + 1].script != Script::spaced) return true;
  if (has_next && gap_before(words, index + 1).starts_with('`')) return true;
  const char initial = words[index].written.front();
  const bool capital = is_upper(initial);
  if (index == 0) return !has_next || (capital && is_digit(words[1].text.front()));
  const std::string_view gap = gap_before(words, index);
  const std::string& previous = words[index - 1].text;
  if (gap == " " && (previous == "with" || previous == "use" || previous == "using")) return true;
  if (words[index - 1].script != Script::spaced) return true;
  return capital && gap.find_first_of(".!?\n") == std::string_view::npos;
}

// "ログ" is not in "ログイン" or "カタログ", though it is in "エラーログ", where a listed word comes before it.
bool splits_katakana(std::span<const Word> words, size_t at) {
  return at > 0 && at < words.size() && words[at].attached && words[at].script == Script::katakana &&
         words[at - 1].script == Script::katakana;
}

}  // namespace

void PhraseTable::add(std::string_view phrase, size_t value) {
  const bool only_as_name = phrase.starts_with('=');
  // The S of iOS or CORS is no plural ending.
  const bool is_fixed = only_as_name || phrase.starts_with('!') || phrase.ends_with('S');
  const bool inflects = inflection_ == Inflection::any && !is_fixed;
  const auto words = words_of(phrase);
  const auto insert = [&](Nodes& nodes, bool stems) {
    std::string path;
    Node* node = nullptr;
    for (const auto& word : words) {
      extend(path, stems ? stem(word.text) : word.text);
      node = &nodes[path];
    }
    if (node != nullptr && !node->value) *node = {value, only_as_name};
  };
  insert(exact_, false);
  if (inflects && std::ranges::any_of(words, [](const Word& word) { return word.script == Script::spaced; })) {
    insert(stemmed_, true);
  }
}

std::optional<size_t> PhraseTable::value_of(std::string_view text) const {
  std::string exact;
  std::string stemmed;
  for (const auto& word : words_of(text)) {
    extend(exact, word.text);
    extend(stemmed, stem(word.text));
  }
  if (const auto found = exact_.find(exact); found != exact_.end() && found->second.value) return found->second.value;
  return value_of_stem(stemmed);
}

std::optional<size_t> PhraseTable::value_of_stem(const std::string& stemmed) const {
  const auto found = stemmed_.find(stemmed);
  return found == stemmed_.end() ? std::nullopt : found->second.value;
}

std::optional<PhraseTable::Found> PhraseTable::longest(const Nodes& nodes, const Strings& keys,
                                                       std::span<const Word> words, size_t first) {
  std::optional<Found> best;
  std::string path;
  for (size_t index = first; index < words.size() && (index == first || continues_phrase(words, index)); ++index) {
    extend(path, keys.empty() ? words[index].text : keys[index]);
    const auto found = nodes.find(path);
    if (found == nodes.end()) break;
    const Node& node = found->second;
    if (node.value && (!node.only_as_name || is_written_as_name(words, first))) best = {*node.value, first, index + 1};
  }
  return best;
}

std::vector<PhraseTable::Found> PhraseTable::find_all(std::span<const Word> words) const {
  Strings stems;
  if (!stemmed_.empty()) {
    stems.reserve(words.size());
    for (const auto& word : words) stems.push_back(stem(word.text));
  }
  const auto best_at = [&](size_t first) {
    auto best = longest(exact_, {}, words, first);
    const auto inflected = longest(stemmed_, stems, words, first);
    if (inflected && (!best || inflected->end > best->end)) best = inflected;
    if (best && splits_katakana(words, best->end) && words[best->end].text == "ー") ++best->end;
    return best;
  };
  constexpr size_t shortest_safe_katakana = 4;
  std::vector<Found> all;
  for (size_t first = 0; first < words.size();) {
    auto best = best_at(first);
    if (best && best->end - first < shortest_safe_katakana) {
      const bool bad_start = splits_katakana(words, first) && (all.empty() || all.back().end != first);
      if (bad_start || (splits_katakana(words, best->end) && !best_at(best->end))) best.reset();
    }
    if (best) all.push_back(*best);
    first = best ? best->end : first + 1;
  }
  return all;
}

std::vector<WordGroup> word_groups(std::string_view resource) {
  std::vector<WordGroup> groups;
  for (const std::string_view line : list_resource(resource)) {
    const size_t colon = line.find(": ");
    WordGroup group{std::string(trim(line.substr(0, colon)))};
    if (colon != std::string_view::npos) {
      for (const auto member : split(line.substr(colon + 2), ',')) {
        if (!trim(member).empty()) group.members.emplace_back(trim(member));
      }
    }
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace cm::text
