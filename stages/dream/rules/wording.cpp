#include "stages/dream/rules/wording.h"

#include <array>
#include <vector>

#include "text/cues.h"

namespace cm::rules {
namespace {

std::string without_closing(std::string_view text) {
  constexpr std::array<std::string_view, 11> marks{".", "!", "?", ",", ";", " ", "。", "！", "？", "、", "，"};
  for (bool again = true; again;) {
    again = false;
    for (const auto mark : marks) {
      // The dots of "go test ./..." and "ruff check ." belong to the command.
      if (!text.ends_with(mark) || text.ends_with("/...") || text.ends_with(" .")) continue;
      text.remove_suffix(mark.size());
      again = true;
    }
  }
  return std::string(text);
}

// A clause may have been cut out of a parenthesis, or in the middle of one.
std::string with_parentheses_paired(std::string text) {
  std::vector<size_t> open;
  bool in_code = false;
  for (size_t at = 0; at < text.size(); ++at) {
    in_code = in_code != (text[at] == '`');
    if (in_code) continue;
    if (text[at] == '(') open.push_back(at);
    if (text[at] != ')') continue;
    if (open.empty()) {
      text.erase(at--, 1);
    } else {
      open.pop_back();
    }
  }
  if (open.empty()) return text;
  return open.front() == 0 ? text.substr(1) : without_closing(text) + std::string(open.size(), ')');
}

std::string_view first_word(std::string_view text) {
  return text.substr(0, text.find_first_of(" ,:"));
}

bool is_plain_word(std::string_view word) {
  return !word.empty() && word.find_first_not_of("abcdefghijklmnopqrstuvwxyz'") == std::string_view::npos;
}

}  // namespace

Wording wording_of(std::string_view clause) {
  // The rules come back to a clause many times.
  thread_local std::array<std::pair<std::string, Wording>, 32> latest;
  auto& known = latest.at(std::hash<std::string_view>()(clause) % latest.size());
  if (known.first == clause) return known.second;
  Wording wording;
  const std::string typed = one_line(replace_all(clause, "’", "'"));
  wording.plain = without_closing(with_parentheses_paired(one_line(text::rewrite_by_cues("lead", typed))));
  wording.core = without_closing(one_line(text::rewrite_by_cues("wording", wording.plain)));
  known = {std::string(clause), wording};
  return wording;
}

std::string_view before_reason(std::string_view text) {
  const auto reason = text::find_cue("reason", text);
  if (!reason || reason->whole.data() == text.data() || !text::is_english(text)) return text;
  return text.substr(0, static_cast<size_t>(reason->whole.data() - text.data()));
}

bool is_hanging(std::string_view core) {
  const auto later = text::find_cue("subordinate", core);
  const auto main = later ? core.substr(0, static_cast<size_t>(later->whole.data() - core.data())) : core;
  return text::has_cue("pronoun", main) ||
         text::has_cue("pointer", text::rewrite_by_cues("conjunction", std::string(core)));
}

std::string in_mid_sentence(std::string_view clause) {
  std::string lowered(clause);
  const std::string word = ascii_lower(first_word(clause));
  if (!word.empty() && (text::has_cue("common_opener", word) || text::has_cue("imperative", word + " x"))) {
    lowered.replace(0, word.size(), word);
  }
  return lowered;
}

std::string joined_clauses(std::string_view first, std::string_view second) {
  if (!text::is_english(first)) return std::string(first) + "。" + std::string(second);
  return std::string(first) + (text::has_cue("joins_with_comma", first_word(second)) ? ", " : "; ") +
         text::rewrite_by_cues("reason_wording", in_mid_sentence(second));
}

std::string as_sentence(std::string_view core) {
  std::string sentence = replace_all(replace_all(core, " i ", " I "), " i'", " I'");
  if (!text::is_english(sentence)) return sentence + "。";
  const auto word = first_word(sentence);
  if (is_plain_word(word) && word[0] != '\'' && !text::has_cue("tool", word))
    sentence[0] = static_cast<char>(sentence[0] & ~0x20);
  return sentence.ends_with('.') || sentence.ends_with(".\"") || sentence.ends_with("?\"") ? sentence : sentence + ".";
}

}  // namespace cm::rules
