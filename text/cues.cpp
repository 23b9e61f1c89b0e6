#include "text/cues.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "base/resources.h"
#include "base/unicode.h"

namespace cm::text {
namespace {

constexpr std::string_view arrow = " =>";

struct Line {
  std::string file;
  std::string pattern;
  std::string replacement;
};

std::unique_ptr<RE2> compile(const std::string& pattern) {
  RE2::Options options;
  options.set_case_sensitive(false);
  options.set_log_errors(false);
  return std::make_unique<RE2>(pattern, options);
}

std::unique_ptr<RE2> compile_or_fail(const Line& line) {
  auto program = compile(line.pattern);
  if (!program->ok()) fail("{}: bad pattern: {}", line.file, shorten(program->error(), 200));
  return program;
}

// The lines of one name.
class Cue {
 public:
  void add(Line line) { lines_.push_back(std::move(line)); }

  const RE2& any_line() const {
    std::call_once(joined_once_, [&] {
      Strings parts;
      for (const auto& line : lines_) parts.push_back("(?:" + line.pattern + ")");
      joined_ = compile(join(parts, "|"));
      if (joined_->ok()) return;
      for (const auto& line : lines_) compile_or_fail(line);
      fail("{}: the patterns of one name are too large together", lines_.back().file);
    });
    return *joined_;
  }

  void rewrite(std::string& text) const {
    std::call_once(each_once_, [&] {
      each_.clear();
      for (const auto& line : lines_) each_.push_back(compile_or_fail(line));
    });
    for (size_t index = 0; index < each_.size(); ++index) RE2::Replace(&text, *each_[index], lines_[index].replacement);
  }

 private:
  std::vector<Line> lines_;
  mutable std::once_flag joined_once_;
  mutable std::once_flag each_once_;
  mutable std::unique_ptr<RE2> joined_;
  mutable std::vector<std::unique_ptr<RE2>> each_;
};

using CueTable = std::map<std::string, Cue, std::less<>>;
using WordClasses = std::map<std::string, std::string>;

std::string expand(std::string pattern, const WordClasses& classes) {
  for (const auto& [name, words] : classes) {
    if (contains(pattern, name)) pattern = replace_all(pattern, name, fmt::format("(?:{})", words));
  }
  return pattern;
}

CueTable load_cues(const std::string& language) {
  const Strings files{"data/cues/any.txt", "data/cues/events.txt", "data/cues/" + language + ".txt"};
  std::vector<std::pair<std::string, Line>> lines;
  WordClasses classes;
  for (const auto& file : files) {
    for (const std::string_view text : list_resource(file)) {
      const size_t colon = text.find(": ");
      if (colon == std::string_view::npos) fail("{}: expected `name: pattern`, not \"{}\"", file, text);
      const std::string name(text.substr(0, colon));
      const auto rest = trim(text.substr(colon + 1));
      const size_t split_at = std::min(rest.find(arrow), rest.size());
      Line line{file, std::string(rest.substr(0, split_at)),
                std::string(trim(rest.substr(std::min(split_at + arrow.size(), rest.size()))))};
      line.replacement = replace_all(line.replacement, "\\s", " ");
      if (name.starts_with('<')) {
        const std::string words = expand(line.pattern, classes);
        classes[name] += classes[name].empty() ? words : "|" + words;
      } else {
        lines.emplace_back(name, std::move(line));
      }
    }
  }
  CueTable table;
  for (auto& [name, line] : lines) {
    line.pattern = expand(line.pattern, classes);
    table[name].add(std::move(line));
  }
  return table;
}

const CueTable& table_for(Language language) {
  if (language == Language::ja) {
    static const CueTable japanese = load_cues("ja");
    return japanese;
  }
  if (language == Language::zh) {
    static const CueTable chinese = load_cues("zh");
    return chinese;
  }
  static const CueTable english = load_cues("en");
  return english;
}

const Cue* cue_for(std::string_view name, std::string_view text) {
  const CueTable& table = table_for(language_of(text));
  const auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

}  // namespace

Language language_of(std::string_view text) {
  size_t kana = 0;
  size_t han = 0;
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    // The first two bytes of a character in UTF-8 give its block.
    const auto first = static_cast<unsigned char>(text[at]);
    if (first < 0xE3 || first > 0xE9) continue;
    const auto second = static_cast<unsigned char>(text[at + 1]);
    ++(first == 0xE3 && second >= 0x81 && second <= 0x83 ? kana : han);
  }
  // An English sentence that names something in Japanese is still English.
  if (kana + han == 0 || kana + han < static_cast<size_t>(std::ranges::count(text, ' '))) return Language::en;
  return kana * 10 > han ? Language::ja : Language::zh;
}

bool has_cue(std::string_view name, std::string_view text) {
  const Cue* cue = cue_for(name, text);
  return cue != nullptr && RE2::PartialMatch({text.data(), text.size()}, cue->any_line());
}

std::string_view CueMatch::first_group() const {
  const auto found = std::ranges::find_if(groups, [](auto group) { return !group.empty(); });
  return found == groups.end() ? std::string_view() : *found;
}

std::optional<CueMatch> find_cue(std::string_view name, std::string_view text) {
  const Cue* cue = cue_for(name, text);
  if (cue == nullptr) return std::nullopt;
  const RE2& program = cue->any_line();
  std::vector<re2::StringPiece> pieces(static_cast<size_t>(program.NumberOfCapturingGroups()) + 1);
  if (!program.Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, pieces.data(),
                     static_cast<int>(pieces.size()))) {
    return std::nullopt;
  }
  CueMatch match{.whole = {pieces[0].data(), pieces[0].size()}};
  for (size_t index = 1; index < pieces.size(); ++index)
    match.groups.emplace_back(pieces[index].data(), pieces[index].size());
  return match;
}

std::string rewrite_by_cues(std::string_view name, std::string text) {
  if (const Cue* cue = cue_for(name, text)) cue->rewrite(text);
  return text;
}

}  // namespace cm::text
