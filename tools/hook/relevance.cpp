#include "tools/hook/relevance.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/resources.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "text/markdown.h"
#include "text/search_terms.h"

namespace cm::hook {
namespace {

constexpr size_t prompt_bytes = 1500;  // what follows is mostly pasted
constexpr double common_weight = 0.2;
constexpr double programming_weight = 0.5;
constexpr double harmless_habit = 0.02;  // the shares of prompts between which a word sinks to a common one
constexpr double empty_habit = 0.2;
constexpr double cjk_weight = 0.45;  // a word is one to three pairs
constexpr double part_weight = 0.5;
constexpr double key_bonus = 0.5;
constexpr double pair_bonus = 0.4;
constexpr double least_strength = 1.5;
constexpr double strength_per_doubling = 0.5;  // long texts share words by chance
constexpr double usual_prompt_terms = 6;
constexpr double usual_memory_bytes = 120;
constexpr double few_memories = 3;
constexpr double share_of_best = 0.7;

bool is_hiragana(std::string_view word) {
  const char32_t code_point = take_code_point(word);
  return code_point >= 0x3041 && code_point <= 0x309F;
}

bool has_hiragana(std::string_view pair) {
  const bool first = is_hiragana(pair);
  take_code_point(pair);
  return first || pair.empty() || is_hiragana(pair);
}

// Without fenced code, addresses and the folders of long paths, whose words are nobody's subject.
std::string subject_of(std::string_view prompt) {
  std::string subject;
  text::Fences fences;
  for (const auto line : split_lines(prompt.substr(0, prompt_bytes))) {
    if (fences.take(line)) continue;
    for (auto word : split(line, ' ')) {
      if (contains(word, "://")) continue;
      if (std::ranges::count(word, '/') > 2) word.remove_prefix(word.rfind('/'));
      subject.append(word).push_back(' ');
    }
  }
  return subject;
}

// Whether a word, which points into the text, is a piece of a name such as "skip-push-sessions".
bool is_in_compound(std::string_view text, std::string_view word) {
  const auto joins = [&](size_t at, size_t next) {
    return at < text.size() && next < text.size() && (text[at] == '-' || text[at] == '_') &&
           is_alphanumeric(text[next]);
  };
  const auto start = static_cast<size_t>(word.data() - text.data());
  return joins(start - 1, start - 2) || joins(start + word.size(), start + word.size() + 1);
}

class Prompt {
 public:
  struct Term {
    std::string text;
    double weight = 1;
    int memories = 0;  // that have it
  };

  explicit Prompt(std::string_view text) {
    int previous = none;
    text::for_each_search_word(subject_of(text), [&](const text::SearchWord& word) {
      const std::string& term = analyser_.term_of(word.text);
      if (term.size() < 2 || parse_integer(term) || (word.is_cjk && has_hiragana(word.text))) return;
      starts_.add(word.text);
      starts_.add(term);
      const auto [place, is_new] = places_.try_emplace(term, static_cast<int>(terms.size()));
      if (is_new) terms.push_back({term, word.is_cjk ? cjk_weight : word.is_part ? part_weight : 1});
      if (word.is_cjk || word.is_part) return;
      pairs_.emplace_back(previous, place->second);
      previous = place->second;
    });
    discount_list("data/search/common_words.txt", common_weight);
    discount_list("data/search/programming_words.txt", programming_weight);
  }

  void discount(std::string_view words, double weight) {
    text::for_each_search_word(words, [&](const text::SearchWord& word) { lower(place_of(word.text), weight); });
  }

  void discount(const index::Habit& habit) {
    const auto found = places_.find(habit.term);
    if (found == places_.end()) return;
    const double weight = std::log(empty_habit / habit.share) / std::log(empty_habit / harmless_habit);
    lower(found->second, std::max(weight, common_weight));
  }

  int place_of(std::string_view word) {
    if (!starts_.may_start(word)) return none;
    const auto found = places_.find(analyser_.term_of(word));
    return found == places_.end() ? none : found->second;
  }

  bool has_pair(int first, int second) const {
    return first != none && std::find(pairs_.begin(), pairs_.end(), std::pair(first, second)) != pairs_.end();
  }

  static constexpr int none = -1;
  std::vector<Term> terms;

 private:
  void lower(int place, double weight) {
    if (place == none) return;
    double& own = terms[static_cast<size_t>(place)].weight;
    own = std::min(own, weight);
  }

  void discount_list(std::string_view resource, double weight) {
    for (const auto line : split_lines(built_in_resource(resource))) {
      if (!line.starts_with('#')) discount(line, weight);
    }
  }

  text::SearchAnalyser analyser_;
  text::WordStarts starts_;
  std::unordered_map<std::string, int> places_;
  std::vector<std::pair<int, int>> pairs_;
};

struct Shared {
  int term = 0;
  bool in_key = false;
  bool stands_alone = false;   // somewhere in the memory it is a word of its own, or has its neighbour with it
  int follows = Prompt::none;  // the term before it in both the prompt and the memory
};

std::vector<Shared> shared_terms(Prompt& prompt, const index::MemoryLine& memory) {
  struct Scan {
    Prompt& prompt;
    std::string_view text;
    std::vector<Shared> shared;
    int previous = Prompt::none;
    bool in_key = true;

    Shared& entry(int term) {
      const auto known = std::ranges::find(shared, term, &Shared::term);
      return known != shared.end() ? *known : shared.emplace_back(Shared{term, in_key});
    }

    void operator()(const text::SearchWord& word) {
      const int term = prompt.place_of(word.text);
      if (term != Prompt::none) {
        entry(term).stands_alone |= !word.is_part && !is_in_compound(text, word.text);
        if (prompt.has_pair(previous, term)) {
          entry(term).follows = previous;
          entry(term).stands_alone = entry(previous).stands_alone = true;
        }
      }
      if (!word.is_part) previous = term;
    }
  } scan{prompt, memory.key};
  text::for_each_search_word(memory.key, std::ref(scan));
  scan.text = memory.value;
  scan.previous = Prompt::none;
  scan.in_key = false;
  text::for_each_search_word(memory.value, std::ref(scan));
  return std::move(scan.shared);
}

double doublings(double size, double usual) {
  return std::log2(std::max(size / usual, 1.0));
}

// How far the shared terms go beyond what chance would give; below 1 they do not.
double strength_of(const Prompt& prompt, const index::MemoryLine& memory, const std::vector<Shared>& shared) {
  const auto worth = [&](int place) {
    const Prompt::Term& term = prompt.terms[static_cast<size_t>(place)];
    return term.weight / (1 + doublings(term.memories, few_memories) / 4);
  };
  double strength = 0;
  for (const auto& [place, in_key, stands_alone, follows] : shared) {
    strength += worth(place) * (in_key ? 1 + key_bonus : 1) * (stands_alone ? 1 : part_weight);
    if (follows != Prompt::none) strength += pair_bonus * (worth(follows) + worth(place));
  }
  const double length = doublings(static_cast<double>(prompt.terms.size()), usual_prompt_terms) +
                        doublings(static_cast<double>(memory.value.size()), usual_memory_bytes);
  return strength / (least_strength + strength_per_doubling * length);
}

// As a whole path, and not as the start or the end of a longer one.
bool names_path(std::string_view text, std::string_view path) {
  const auto is_name = [&](size_t at) {
    return at < text.size() && (is_alphanumeric(text[at]) || text[at] == '_' || text[at] == '-');
  };
  const auto goes_on = [&](size_t at, size_t next) {
    return at < text.size() && (text[at] == '/' || text[at] == '.') && is_name(next);
  };
  for (size_t at = text.find(path); at != std::string_view::npos; at = text.find(path, at + 1)) {
    const size_t end = at + path.size();
    if (!is_name(at - 1) && !goes_on(at - 1, at - 2) && !is_name(end) && !goes_on(end, end + 1)) return true;
  }
  return false;
}

}  // namespace

std::vector<const index::MemoryLine*> bearing_on_prompt(const std::vector<index::MemoryLine>& memories,
                                                        std::string_view text, std::string_view project_name,
                                                        const std::vector<index::Habit>& habits) {
  if (memories.empty()) return {};
  Prompt prompt(text);
  prompt.discount(project_name, common_weight);
  for (const auto& habit : habits) prompt.discount(habit);
  text::WordStarts telling;
  for (const auto& term : prompt.terms) {
    if (term.weight > common_weight) telling.add(term.text);
  }
  std::vector<std::pair<const index::MemoryLine*, std::vector<Shared>>> sharing;
  for (const auto& memory : memories) {
    if (!telling.may_be_in(memory.value) && !telling.may_be_in(memory.key)) continue;
    auto shared = shared_terms(prompt, memory);
    for (const auto& each : shared) ++prompt.terms[static_cast<size_t>(each.term)].memories;
    const auto tells = [&](const Shared& each) {
      return prompt.terms[static_cast<size_t>(each.term)].weight > common_weight;
    };
    if (std::ranges::any_of(shared, tells)) sharing.emplace_back(&memory, std::move(shared));
  }
  std::vector<std::pair<double, const index::MemoryLine*>> strong;
  for (const auto& [memory, shared] : sharing) {
    if (const double strength = strength_of(prompt, *memory, shared); strength >= 1)
      strong.emplace_back(strength, memory);
  }
  std::sort(strong.rbegin(), strong.rend());
  std::vector<const index::MemoryLine*> bearing;
  for (const auto& [strength, memory] : strong) {
    if (strength >= share_of_best * strong.front().first) bearing.push_back(memory);
  }
  return bearing;
}

bool names_file(std::string_view text, std::string_view file) {
  const std::string_view name = file.substr(file.rfind('/') + 1);
  // A bare lower-case word, such as the script "build", is most likely just a word.
  const bool is_telling = contains(name, ".") || (!name.empty() && is_upper(name.front()));
  if ((is_telling && names_path(text, name)) || (name != file && names_path(text, file))) return true;
  for (size_t slash = file.find('/'); slash != std::string_view::npos; slash = file.find('/', slash + 1)) {
    if (names_path(text, file.substr(0, slash + 1))) return true;
    if (slash != file.find('/') && names_path(text, file.substr(0, slash))) return true;
  }
  return false;
}

}  // namespace cm::hook
