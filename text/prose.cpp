#include "text/prose.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "base/lists.h"
#include "text/cues.h"
#include "text/markdown.h"

namespace cm::text {
namespace {

// Nobody types a longer line or more lines, and the limits bound the time that a huge paste takes.
constexpr size_t longest_line = 4000;
constexpr size_t most_lines = 400;

size_t offset_in(std::string_view whole, std::string_view part) {
  return static_cast<size_t>(part.data() - whole.data());
}

// A copy of the same length in which what stands in backticks or quotation marks is a row of x.
std::string with_quotes_masked(std::string_view text) {
  using Marks = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Marks, 4> pairs{{{"`", "`"}, {"\"", "\""}, {"“", "”"}, {"「", "」"}}};
  std::string masked(text);
  for (const auto& [open, close] : pairs) {
    for (size_t start = masked.find(open); start != std::string::npos;) {
      start += open.size();
      const size_t end = masked.find(close, start);
      if (end == std::string::npos) break;
      // A sentence may end with its quotation: Say "Done." Then stop.
      const bool keeps_stop = close == "\"" && end > start && masked[end - 1] == '.';
      const size_t length = end - start - (keeps_stop ? 1 : 0);
      masked.replace(start, length, length, 'x');
      start = masked.find(open, end + close.size());
    }
  }
  return masked;
}

// Whether the full stop between `before` and `next` belongs to a word or a path, as in "e.g." and "./...".
bool is_inner_stop(std::string_view before, char next) {
  constexpr auto abbreviations = std::to_array<std::string_view>({"e.g", "i.e", "vs", "cf", "incl", "approx"});
  const std::string word = ascii_lower(before.substr(before.find_last_of(" (") + 1));
  if (word == "etc") return !is_upper(next);
  return word.empty() || word == "./" || std::ranges::find(abbreviations, word) != abbreviations.end();
}

// The length of the sentence end that starts at `at`, with the marks that close around it, or 0.
size_t sentence_end_at(std::string_view line, size_t at) {
  const auto rest = line.substr(at);
  if (rest[0] == '\xE3' || rest[0] == '\xEF') {
    return rest.starts_with("。") || rest.starts_with("！") || rest.starts_with("？") ? 3 : 0;
  }
  if (rest[0] != '.' && rest[0] != '!' && rest[0] != '?') return 0;
  if (at == 0 || contains(" .!?", line.substr(at - 1, 1))) return 0;
  const size_t marks = rest.find_first_not_of(".!?");
  const size_t length = rest.find_first_not_of("*_\")", marks);
  if (length == std::string_view::npos) return 0;
  if (rest[0] != '.' && rest[marks] >= '\xE3' && rest[marks] <= '\xE9') return marks;  // kana or Han follows
  if (rest[length] != ' ') return 0;
  const char next = length + 1 < rest.size() ? rest[length + 1] : ' ';
  if (is_lower(next) && rest.substr(0, length).find_first_of("\")") != std::string_view::npos) return 0;
  return rest[0] == '.' && is_inner_stop(line.substr(0, at), next) ? 0 : length;
}

// `masked` is `line` without the marks that are to end nothing.
std::vector<std::string_view> split_sentences(std::string_view line, std::string_view masked) {
  std::vector<std::string_view> sentences;
  size_t start = 0;
  const auto cut_at = [&](size_t end) {
    const auto text = trim(line.substr(start, end - start));
    if (!text.empty()) sentences.push_back(text);
    start = end;
  };
  for (size_t at = 0; at < line.size(); ++at) {
    if (const size_t length = sentence_end_at(masked, at)) {
      cut_at(at + length);
      at += length - 1;
    }
  }
  cut_at(line.size());
  return sentences;
}

// Follows a message line by line, to know whose words each line holds.
class MessageReader {
 public:
  void read(std::string_view line, bool is_alone) {
    const auto bare = trim(line);
    // People also put both fences on the line that they paste.
    if (fences_.take(line) || bare.starts_with("```")) {
      // What was introduced has come.
      if (!leads_.empty() && !leads_.back().has_body) leads_.pop_back();
      return;
    }
    if (bare.empty()) machine_lines_ = 0;
    if (bare.empty() || line.size() > longest_line) return;
    // "# use tabs" alone is how some agents are given a memory; among other lines it is a heading.
    if (!is_alone && has_cue("heading", line)) {
      pasted_ = pasted_ || ++headings_ > 1 || bare.starts_with('#');
      open_lead(bare, 0);
      return;
    }
    const auto introduction = find_cue("paste_start", line);
    if (has_cue("machine_line", line)) {
      machine_lines_ += bare.starts_with('>') ? 0 : 1;
    } else {
      read_prose(line, introduction ? introduction->whole.data() : line.data() + line.size());
    }
    pasted_ = pasted_ || introduction.has_value();
  }

  std::vector<Sentence> take() { return std::move(sentences_); }

 private:
  struct Lead {
    std::string_view text;
    int depth = 0;        // 0 for a line of its own, more for a list's item, and -1 above other lead-ins
    bool is_open = true;  // it ends in a colon or is a heading, so that it governs plain lines too
    bool has_body = false;
  };

  void close_leads(int depth) {
    std::erase_if(leads_, [&](const Lead& lead) { return lead.depth >= depth; });
  }

  void open_lead(std::string_view text, int depth) {
    if (depth == 0 && !leads_.empty() && leads_.back().is_open && !leads_.back().has_body) leads_.back().depth = -1;
    close_leads(depth);
    leads_.push_back({text, depth});
  }

  void read_prose(std::string_view line, const char* own_words_end) {
    const auto marker = find_cue("list_marker", line);
    const int indent = static_cast<int>(line.find_first_not_of(" \t"));
    const int depth = marker ? indent + 1 : 0;
    if (marker) {
      line.remove_prefix(marker->whole.size());
      close_leads(depth);
    } else if (indent == 0 || !in_list_) {
      if (in_list_) close_leads(has_cue("introducing", line) ? 0 : -1);
      std::erase_if(leads_, [](const Lead& lead) { return !lead.is_open; });
    }
    in_list_ = marker || (in_list_ && indent > 0);
    const auto texts = sentences_of(line);
    if (texts.empty()) return;
    for (const auto text : texts) {
      const bool pasted = pasted_ || machine_lines_ > 1 || text.data() + text.size() > own_words_end;
      sentences_.push_back({text, pasted, marker.has_value(), {}});
      for (const auto& lead : leads_) sentences_.back().lead_ins.push_back(lead.text);
    }
    if (has_cue("introducing", texts.back())) return open_lead(texts.back(), depth);
    for (auto& lead : leads_) lead.has_body = true;
    // Any line may turn out to head a list.
    leads_.push_back({.text = texts.back(), .depth = depth, .is_open = false});
  }

  std::vector<Sentence> sentences_;
  Fences fences_;
  bool pasted_ = false;
  std::vector<Lead> leads_;
  bool in_list_ = false;
  int headings_ = 0;
  int machine_lines_ = 0;  // since the last blank line
};

}  // namespace

std::vector<std::string_view> sentences_of(std::string_view text) {
  return split_sentences(text, with_quotes_masked(text));
}

std::vector<Sentence> typed_sentences(std::string_view message) {
  auto lines = split_lines(trim(without_bom(message)));
  keep_first(lines, most_lines);
  MessageReader reader;
  for (const auto line : lines) reader.read(line, lines.size() == 1);
  return reader.take();
}

std::vector<std::string_view> clauses_of(std::string_view sentence) {
  const std::string masked = with_quotes_masked(sentence);
  std::vector<std::string_view> clauses;
  size_t start = 0;
  for (size_t from = 0; from < masked.size();) {
    const auto found = find_cue("clause_break", std::string_view(masked).substr(from));
    if (!found || found->first_group().empty()) break;
    const size_t gap = offset_in(masked, found->first_group());
    from = gap + found->first_group().size();
    const auto clause = trim(sentence.substr(start, gap - start));
    const std::string bare = rewrite_by_cues("lead", std::string(clause));
    if (has_cue("opening", bare) && !has_cue("whole_clause", bare)) continue;
    if (!clause.empty()) clauses.push_back(clause);
    start = from;
  }
  if (const auto last = trim(sentence.substr(start)); !last.empty()) clauses.push_back(last);
  return clauses;
}

std::optional<std::pair<std::string_view, std::string_view>> split_at_colon(std::string_view sentence) {
  const std::string masked = with_quotes_masked(sentence);
  const auto colon = find_cue("colon", masked);
  if (!colon) return std::nullopt;
  const size_t at = offset_in(masked, colon->first_group());
  const auto head = trim(sentence.substr(0, at));
  const auto rest = trim(sentence.substr(at + colon->first_group().size()));
  if (head.empty() || rest.empty()) return std::nullopt;
  return std::pair(head, rest);
}

std::vector<std::string_view> joined_parts_of(std::string_view text) {
  static const RE2 part(R"((?is)(.+?)(?:; |\n|,? (?:and|then|but) |$))");
  std::vector<std::string_view> parts;
  for (const auto sentence : split_sentences(text, text)) {
    re2::StringPiece rest(sentence.data(), sentence.size());
    for (re2::StringPiece found; RE2::FindAndConsume(&rest, part, &found);)
      parts.push_back(trim({found.data(), found.size()}));
  }
  return parts;
}

bool has_clause_mark(std::string_view gap) {
  constexpr auto marks =
      std::to_array<std::string_view>({";",  ". ",  ":",  "(",  ")",  "|",  " - ", " -- ", "—",  "–", "! ",
                                       "? ", " # ", "，", "。", "；", "：", "（",  "）",   "！", "→"});
  return std::ranges::any_of(marks, [&](std::string_view mark) { return contains(gap, mark); });
}

std::string_view spanning(std::string_view first, std::string_view last) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the end is given, and lies past that of `first`
  return {first.data(), last.data() + last.size()};
}

}  // namespace cm::text
