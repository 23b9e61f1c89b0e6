#include "tools/lint/parallel.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/resources.h"
#include "text/captures.h"
#include "text/markdown.h"

namespace cm::lint {
namespace {

std::set<std::string> words_of_title(std::string_view title) {
  static const RE2 word(R"((\pL[\pL\d]*))");
  const Strings words = text::captures(ascii_lower(title), word);
  return {words.begin(), words.end()};
}

bool is_general_word(const std::string& word) {
  static const Strings topics = list_resource("data/lint/general_topics.txt");
  static const Strings sections = list_resource("data/lint/general_sections.txt");
  // Japanese and Chinese have no spaces.
  return contains(topics, word) || std::ranges::any_of(sections, [&](const std::string& general) {
           return is_letter(general.front()) ? word == general : contains(word, general);
         });
}

// Each is judged by the words that the other lacks: "Mailer rules" and "Importer rules" are two things.
bool name_two_things(std::string_view a, std::string_view b) {
  const auto names_its_own = [](std::string_view title, std::string_view other) {
    std::set<std::string> words = words_of_title(title);
    for (const auto& word : words_of_title(other)) words.erase(word);
    return !words.empty() && (contains(title, "`") || std::ranges::none_of(words, is_general_word));
  };
  return names_its_own(a, b) && names_its_own(b, a);
}

std::string name_that_opens(const std::string& text) {
  static const RE2 name(R"(^(?:\*\*([^*]+)\*\*|(`[^`]+`)|([^\s:：]+(?: [^\s:：]+){0,2})(?::\s|：| [-–—] )))");
  std::string bold;
  std::string code;
  std::string plain;
  RE2::PartialMatch(text, name, &bold, &code, &plain);
  return bold + code + plain;
}

}  // namespace

std::vector<Entry> entries_of(std::string_view content, const std::vector<text::Statement>& statements) {
  static const RE2 numbered(R"(^[\s>]*\d+[.)]\s)");
  const std::string body = text::markdown_body(content);
  const auto lines = split_lines(body);
  std::vector<Entry> entries;
  for (size_t at = 0; at < statements.size(); ++at) {
    const text::Statement& statement = statements[at];
    if (at > 0 && statements[at - 1].paragraph == statement.paragraph) {
      entries.push_back(entries.back());
      continue;
    }
    const auto line = static_cast<size_t>(statement.line - 1);
    entries.push_back({statement.headings, statement.lead, name_that_opens(statement.text),
                       line < lines.size() && RE2::PartialMatch(std::string(lines[line]), numbered)});
  }
  return entries;
}

bool are_about_two_things(const Entry& a, const Entry& b, bool in_one_file) {
  const bool in_one_section = in_one_file && a.headings == b.headings;
  if (a.is_step && b.is_step && !(in_one_section && a.lead == b.lead)) return true;
  if (!in_one_file) return false;
  if (in_one_section && !a.lead.empty() && !b.lead.empty() && a.lead != b.lead) return true;
  const auto [ours, theirs] = std::ranges::mismatch(a.headings, b.headings);
  const bool in_two_sections = ours != a.headings.end() && theirs != b.headings.end();
  return name_two_things(a.name, b.name) || (in_two_sections && name_two_things(*ours, *theirs));
}

}  // namespace cm::lint
