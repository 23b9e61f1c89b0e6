#include "stages/mine/requests.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/lists.h"
#include "base/resources.h"
#include "stages/mine/clusters.h"
#include "text/article.h"
#include "text/cues.h"
#include "text/prose.h"

namespace cm::mine {
namespace {

constexpr size_t longest_request = 300;
constexpr size_t shortest_boilerplate = 40;
constexpr size_t most_name_words = 5;
constexpr size_t most_routines = 12;

struct Request {
  const index::Evidence* prompt = nullptr;
  std::string_view sentence;
};

bool asks_for_work(std::string_view text) {
  static const text::Patterns asks("data/routines/asks.txt");
  return asks.match(text);
}

// What differs each time becomes a placeholder.
std::string without_arguments(std::string_view sentence) {
  static const RE2 link(R"(https?://\S*[^\s.,;:?!)])");
  static const RE2 absolute(R"((^|\s)@?~?/\S+/\S*[^\s.,;:?!)])");
  static const RE2 version(R"(\bv?\d+\.\d+(?:\.\d+)?(?:-[a-z]+[\d.]*)?\b)");
  static const RE2 number(R"(#\d+\b|\b\d{2,}\b)");
  std::string text = one_line(sentence);
  RE2::GlobalReplace(&text, link, "<link>");
  RE2::GlobalReplace(&text, absolute, R"(\1<path>)");
  RE2::GlobalReplace(&text, version, "<version>");
  RE2::GlobalReplace(&text, number, "<number>");
  return text;
}

bool is_light_word(const std::string& word) {
  static const Strings words = word_resource("data/routines/light_words.txt");
  return contains(words, word);
}

// Each term that tells what is asked, with the words that it came from, in order.
std::vector<std::pair<std::string, std::string>> telling_terms(const index::Vocabulary& vocabulary,
                                                               std::string_view sentence) {
  static const RE2 aside(R"(<(?:link|path|number)>|\S*/)");
  std::string plain = without_arguments(sentence);
  RE2::GlobalReplace(&plain, aside, " ");
  const std::vector<text::Word> words = text::words_of(plain);
  std::vector<std::pair<std::string, std::string>> terms;
  size_t next_word = 0;
  for (const text::Term& term : vocabulary.terms(words, text::Noise::drop)) {
    // "PR" is one thing, though its concept is named with two words.
    if (term.first < next_word) continue;
    const bool is_concept = term.text.starts_with(index::Vocabulary::term_of(""));
    if (is_concept) next_word = term.last + 1;
    const text::Word& first = words[term.first];
    const bool is_light = term.first == term.last && first.script == text::Script::spaced &&
                          (first.text.size() < 2 || is_light_word(first.text));
    if ((term.is_compound && !is_concept) || is_light) continue;
    terms.emplace_back(term.text, text::spanning(first.written, words[term.last].written));
  }
  return terms;
}

// A sentence that is tacked on to many different prompts, letter for letter, comes from a template.
std::vector<Request> requests_in(std::span<const index::Evidence> prompts) {
  static const text::Patterns no_request("data/routines/no_requests.txt");
  std::vector<Request> requests;
  std::map<std::string_view, size_t> trailing;
  std::map<std::string_view, size_t> leading;
  for (const index::Evidence& prompt : prompts) {
    if (contains(prompt.quote, "SKILL.md")) continue;  // it hands the work to a skill
    bool is_first = true;
    for (const text::Sentence& sentence : text::typed_sentences(prompt.quote)) {
      const bool leads = std::exchange(is_first, false);
      if (sentence.pasted || sentence.text.size() > longest_request) continue;
      if (!asks_for_work(sentence.text) || no_request.match(sentence.text)) continue;
      requests.push_back({&prompt, sentence.text});
      if (leads) ++leading[sentence.text];
      if (!leads && sentence.text.size() >= shortest_boilerplate) ++trailing[sentence.text];
    }
  }
  std::erase_if(requests, [&](const Request& request) {
    return trailing[request.sentence] >= 3 * std::max<size_t>(1, leading[request.sentence]);
  });
  return requests;
}

// "ok, can you fix #12 please?" gives "fix <number>".
std::string bare_request(std::string_view sentence) {
  static const RE2 lead(R"((?i)^(?:[-*] |\d+[.)] |(?:)" + join(list_resource("data/routines/leads.txt"), "|") +
                        R"()[\s,.!:-]+)+)");
  static const RE2 tail(R"((?i)(?:,? (?:please|pls|too|again|now)|[\s.,:;!?\\\p{So}]|:[()]|。)+$)");
  std::string text = without_arguments(sentence);
  RE2::Replace(&text, lead, "");
  RE2::Replace(&text, tail, "");
  return text;
}

bool opens_with_action(std::string_view request) {
  return asks_for_work(request.substr(0, request.find(' ')));
}

// The sentences that came after the request in most prompts, which a person is as tired of typing.
std::string riders_of(const Request& request, std::span<const Request> all) {
  std::string riders;
  for (const text::Sentence& other : text::typed_sentences(request.prompt->quote)) {
    const auto holds = [&](const Request& one) { return contains(one.prompt->quote, other.text); };
    if (other.text.data() <= request.sentence.data() || 2 * std::ranges::count_if(all, holds) <= std::ssize(all))
      continue;
    riders += " " + without_arguments(other.text);
    if (is_letter(riders.back())) riders += '.';
  }
  return riders;
}

std::string request_text(const Request& typical, std::span<const Request> all) {
  std::string text = capitalised(bare_request(typical.sentence));
  text += typical.sentence.ends_with('?') && !opens_with_action(text) ? "?" : ".";
  std::string fullest;
  for (const Request& request : last_few(all, 10)) {
    std::string riders = riders_of(request, all);
    if (riders.size() > fullest.size() && !contains(riders, typical.sentence)) fullest = std::move(riders);
  }
  return text + fullest;
}

std::string request_name(const index::Vocabulary& vocabulary, const Request& typical, const Cluster& cluster) {
  std::string request = bare_request(typical.sentence);
  // As in "before I push, review the changes".
  if (const size_t comma = request.find(", "); comma != std::string::npos && !opens_with_action(request)) {
    if (opens_with_action(request.substr(comma + 2))) request.erase(0, comma + 2);
  }
  Strings terms;
  Strings words;
  for (const auto& [term, written] : telling_terms(vocabulary, request)) {
    if (contains(terms, term) || !(terms.empty() || contains(cluster.core, term))) continue;
    terms.push_back(term);
    if (words.size() < most_name_words && !contains(words, written)) words.push_back(written);
  }
  return text::slug_of(join(words, " "));
}

}  // namespace

std::vector<index::Routine> recurring_requests(const index::Vocabulary& vocabulary,
                                               std::span<const index::Evidence> prompts) {
  const std::vector<Request> requests = requests_in(prompts);
  std::vector<Utterance> utterances;
  for (const Request& request : requests) {
    std::set<std::string> terms;
    for (auto& [term, written] : telling_terms(vocabulary, request.sentence)) terms.insert(std::move(term));
    utterances.push_back(
        {{terms.begin(), terms.end()}, request.prompt->source, request.prompt->turn, request.prompt->time / one_day});
  }
  std::vector<index::Routine> routines;
  for (const Cluster& cluster : clusters_of(utterances)) {
    // Typical, and also an order that says much of what the others say and little else.
    const auto merit = [&](const Cluster::Member& member) {
      const auto said = std::ranges::count_if(utterances[member.utterance].terms,
                                              [&](const std::string& term) { return contains(cluster.core, term); });
      const auto besides = std::ssize(utterances[member.utterance].terms) - said;
      return member.similarity + 0.06 * static_cast<double>(said) - 0.04 * static_cast<double>(besides) +
             (opens_with_action(bare_request(requests[member.utterance].sentence)) ? 0.15 : 0);
    };
    const Request& typical = requests[std::ranges::max_element(cluster.members, {}, merit)->utterance];
    std::map<const index::Evidence*, Request> by_prompt;
    for (const auto& member : cluster.members)
      by_prompt.emplace(requests[member.utterance].prompt, requests[member.utterance]);
    index::Routine routine{.name = request_name(vocabulary, typical, cluster)};
    std::vector<Request> all;
    for (const auto& [prompt, request] : by_prompt) {
      all.push_back(request);
      routine.evidence.emplace_back(*prompt).quote = request.sentence;
    }
    routine.text = request_text(typical, all);
    routines.push_back(std::move(routine));
    if (routines.size() == most_routines) break;
  }
  return routines;
}

}  // namespace cm::mine
