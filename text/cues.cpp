#include "text/cues.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "base/hash.h"
#include "base/resources.h"
#include "base/unicode.h"

namespace cm::text {
namespace {

constexpr std::string_view arrow = " =>";

std::unique_ptr<RE2> compile(const std::string& pattern) {
  RE2::Options options;
  options.set_case_sensitive(false);
  options.set_log_errors(false);
  return std::make_unique<RE2>(pattern, options);
}

std::unique_ptr<RE2> compile_or_fail(const std::string& pattern, const std::string& file) {
  auto program = compile(pattern);
  if (!program->ok()) fail("{}: bad pattern: {}", file, shorten(program->error(), 200));
  return program;
}

// Far quicker than a search that asks where, or for groups.
bool is_in(std::string_view text, const RE2& program) {
  return program.Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, nullptr, 0);
}

}  // namespace

// The lines of one name.
class Cue {
 public:
  struct Line {
    std::string file;
    std::string pattern;
    std::string replacement;
  };

  void add(Line line) { lines_.push_back(std::move(line)); }

  const RE2& any_line() const {
    std::call_once(joined_once_, [&] {
      Strings parts;
      for (const auto& line : lines_) parts.push_back("(?:" + line.pattern + ")");
      joined_ = compile(join(parts, "|"));
      if (joined_->ok()) return;
      for (const auto& line : lines_) compile_or_fail(line.pattern, line.file);
      fail("{}: the patterns of one name are too large together", lines_.back().file);
    });
    return *joined_;
  }

  void rewrite(std::string& text) const {
    std::call_once(each_once_, [&] {
      each_.clear();
      for (const auto& line : lines_) each_.push_back(compile_or_fail(line.pattern, line.file));
    });
    for (size_t index = 0; index < each_.size(); ++index) {
      if (is_in(text, *each_[index])) RE2::Replace(&text, *each_[index], lines_[index].replacement);
    }
  }

 private:
  std::vector<Line> lines_;
  mutable std::once_flag joined_once_;
  mutable std::once_flag each_once_;
  mutable std::unique_ptr<RE2> joined_;
  mutable std::vector<std::unique_ptr<RE2>> each_;
};

namespace {

using CueTable = std::map<std::string, Cue, std::less<>>;
using WordClasses = std::map<std::string, std::string>;

std::string expand(std::string pattern, const WordClasses& classes) {
  for (const auto& [name, words] : classes) {
    if (contains(pattern, name)) pattern = replace_all(pattern, name, fmt::format("(?:{})", words));
  }
  return pattern;
}

CueTable load_named(const Strings& files) {
  std::vector<std::pair<std::string, Cue::Line>> lines;
  WordClasses classes;
  for (const auto& file : files) {
    for (const std::string_view text : list_resource(file)) {
      const size_t colon = text.find(": ");
      if (colon == std::string_view::npos) fail("{}: expected `name: pattern`, not \"{}\"", file, text);
      const std::string name(text.substr(0, colon));
      const auto rest = trim(text.substr(colon + 1));
      const size_t split_at = std::min(rest.find(arrow), rest.size());
      Cue::Line line{file, std::string(rest.substr(0, split_at)),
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

CueTable load_cues(const std::string& language) {
  return load_named({"data/cues/any.txt", "data/cues/events.txt", "data/cues/" + language + ".txt"});
}

const RE2& sign_named(std::string_view name) {
  static const CueTable signs = load_named({"data/notes/signs.txt"});
  const auto found = signs.find(name);
  if (found == signs.end()) fail("there is no sign called {}", name);
  return found->second.any_line();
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

bool has_cue(std::string_view name, std::string_view text) {
  // The rules ask the same of a clause many times over.
  thread_local std::vector<std::pair<std::uint64_t, bool>> answers(512);
  const std::uint64_t question = hash64(text) + (3 * hash64(name));
  auto& answer = answers[question % 512];
  if (answer.first != question) {
    const Cue* cue = cue_for(name, text);
    answer = {question, cue != nullptr && is_in(text, cue->any_line())};
  }
  return answer.second;
}

std::string_view CueMatch::first_group() const {
  const auto found = std::ranges::find_if(groups, [](auto group) { return !group.empty(); });
  return found == groups.end() ? std::string_view() : *found;
}

std::optional<CueMatch> find_cue(std::string_view name, std::string_view text) {
  const Cue* cue = cue_for(name, text);
  if (cue == nullptr || !has_cue(name, text)) return std::nullopt;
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

bool has_sign(std::string_view name, std::string_view text) {
  return !text.empty() && RE2::PartialMatch({text.data(), text.size()}, sign_named(name));
}

int count_signs(std::string_view name, std::string_view text) {
  const RE2& program = sign_named(name);
  const re2::StringPiece whole(text.data(), text.size());
  int count = 0;
  re2::StringPiece found;
  for (size_t from = 0; from < text.size() && program.Match(whole, from, text.size(), RE2::UNANCHORED, &found, 1);
       ++count) {
    from = static_cast<size_t>(found.data() - text.data()) + std::max<size_t>(found.size(), 1);
  }
  return count;
}

Patterns::Patterns(std::string_view resource, Reach reach) : cue_(std::make_shared<Cue>()) {
  const std::string any = join(list_resource(resource), "|");
  cue_->add({std::string(resource), reach == Reach::whole_text ? R"(^(?:[\s\pP]|)" + any + ")*$" : any});
}

bool Patterns::match(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, cue_->any_line());
}

}  // namespace cm::text
