#include "stages/gate/skills.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "text/prose.h"

namespace cm::gate {
namespace {

constexpr double share_that_covers = 0.66;

// Of its first sentence. The rest of a description lists much that the skill only touches.
std::set<std::string> purpose_terms(const index::Vocabulary& vocabulary, std::string_view text) {
  const auto sentences = text::sentences_of(text);
  const Strings terms = sentences.empty() ? Strings() : vocabulary.terms(sentences.front());
  return {terms.begin(), terms.end()};
}

// One item in common is chance.
template <typename Items, typename Test>
double share_given(const Items& items, Test is_given) {
  const auto given = std::ranges::count_if(items, is_given);
  return given < 2 ? 0 : static_cast<double>(given) / static_cast<double>(items.size());
}

}  // namespace

Judgement check_skill(const index::Vocabulary& vocabulary, std::span<const agents::Skill> existing,
                      std::string_view name, std::string_view request, const Strings& commands) {
  const std::set<std::string> asked = purpose_terms(vocabulary, request);
  Judgement judgement;
  for (const agents::Skill& skill : existing) {
    const std::set<std::string> offered =
        purpose_terms(vocabulary, replace_all(skill.name, "-", " ") + ", " + skill.description);
    const std::string body = one_line(skill.body);
    const double purpose = share_given(asked, [&](const std::string& term) { return offered.contains(term); });
    const double steps = share_given(commands, [&](const std::string& command) {
      return RE2::PartialMatch(body, R"((?:^|[^\w-]))" + RE2::QuoteMeta(command) + R"((?:$|[^\w-]))");
    });
    const double similarity = skill.name == name ? 1 : std::max(purpose, steps);
    if (similarity < share_that_covers) continue;
    const char* const likeness = steps > purpose ? "the same commands" : "the same purpose";
    judgement.verdict = index::Verdict::duplicate;
    judgement.matches.push_back({.relation = index::Verdict::duplicate,
                                 .similarity = similarity,
                                 .text = skill.description,
                                 .file = skill.file,
                                 .line = 1,
                                 .slug = skill.name,
                                 .why = skill.name == name ? "the same name" : likeness});
  }
  std::ranges::stable_sort(judgement.matches, std::greater(), &Match::similarity);
  return judgement;
}

}  // namespace cm::gate
