#include "text/article.h"

#include <cmark-gfm.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>
#include <span>

#include "base/unicode.h"
#include "text/markdown.h"
#include "text/prose.h"
#include "text/redact.h"

namespace cm::text {
namespace {

using Lines = std::vector<std::string_view>;

// A private part goes, but its lines stay, so that the numbers still count in the file.
std::string redact_keeping_lines(const std::string& text) {
  static const RE2 multi_line(
      R"((?is)<private>.*?(?:</private>|$)|-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END[^\n]*|$))");
  std::string result;
  re2::StringPiece rest(text);
  const auto add = [&](std::string_view part) {
    const std::string clean = redact(part);
    const auto lost = std::ranges::count(part, '\n') - std::ranges::count(clean, '\n');
    result += clean + std::string(static_cast<size_t>(std::max<std::ptrdiff_t>(lost, 0)), '\n');
  };
  for (re2::StringPiece found; multi_line.Match(rest, 0, rest.size(), RE2::UNANCHORED, &found, 1);) {
    const auto before = static_cast<size_t>(found.data() - rest.data());
    add({rest.data(), before});
    add({found.data(), found.size()});
    rest.remove_prefix(before + found.size());
  }
  add({rest.data(), rest.size()});
  return result;
}

std::string without_tags(std::string text) {
  static const RE2 markup(R"((?s)<!--.*?-->|\{\{[<%].*?[>%]\}\}|\{%.*?%\}|</?[A-Za-z][^<>]*>|https?://[!-~]+)");
  RE2::GlobalReplace(&text, markup, " ");
  return text;
}

// The top-level headings, and every block of text or code.
struct Container {
  bool is_code = false;
  std::int64_t line = 0;
  int level = 0;  // of a heading
  std::string text;
};

std::vector<Container> blocks_of(const std::string& text) {
  const MarkdownTree document = parse_markdown(text);
  std::vector<Container> blocks;
  for (cmark_node* node : nodes_of(document.get())) {
    const auto type = type_name(node);
    Container block{type == "code_block", cmark_node_get_start_line(node)};
    if (type == "heading" || type == "paragraph" || type == "table_header" || type == "table_row") {
      block.text = inline_text(node);
      if (cmark_node_parent(node) == document.get()) block.level = cmark_node_get_heading_level(node);
    } else if (block.is_code || type == "html_block") {
      block.text = cmark_node_get_literal(node);
    } else {
      continue;
    }
    blocks.push_back(std::move(block));
  }
  return blocks;
}

Passage passage_at(const Container& heading, const Lines& lines, int depth) {
  static const RE2 hashes(R"(^ *#+\s+|\s+#+\s*$)");
  static const RE2 anchor(R"(\s*\{\s*#([^{}\s]+)[^{}]*\}\s*$)");
  Passage passage{.title = std::string(lines.at(static_cast<size_t>(heading.line - 1))),
                  .depth = depth,
                  .first_line = heading.line};
  RE2::GlobalReplace(&passage.title, hashes, "");
  if (!RE2::PartialMatch(passage.title, anchor, &passage.anchor)) passage.anchor = slug_of(heading.text);
  RE2::Replace(&passage.title, anchor, "");
  static const RE2 link(R"(\[([^\]]*)\]\([^)]*\))");
  RE2::GlobalReplace(&passage.title, link, R"(\1)");
  passage.title = one_line(passage.title);
  return passage;
}

void add_text(Passage& passage, const Container& block) {
  if (block.is_code) {
    passage.code += block.text;
    return;
  }
  const std::string text = without_tags(block.text);
  if (!trim(text).empty()) passage.paragraphs.push_back(one_line(text));
}

std::string own_number(const Passage& passage) {
  static const RE2 top(R"(^§?\s*(\d{1,2})(?:[.):]?\s|[．、]))");
  static const RE2 below(R"(^§?\s*(\d{1,2}\.\d{1,2})(?:[^\d%]|$))");
  std::string number;
  RE2::PartialMatch(passage.title, passage.depth == 1 ? top : below, &number);
  return number;
}

// Where the writer numbers the sections, "section 3.3" means theirs, and an unnumbered one goes by its anchor.
void number_passages(std::vector<Passage>& passages) {
  const auto is_top = [](const Passage& passage) { return passage.depth == 1; };
  const auto is_numbered = [&](const Passage& passage) { return is_top(passage) && !own_number(passage).empty(); };
  const bool numbered = 2 * std::ranges::count_if(passages, is_numbered) >= std::ranges::count_if(passages, is_top);
  std::set<std::string> taken{"0"};
  std::string parent;
  int sections = 0;
  int subsections = 0;
  for (auto& passage : std::span(passages).subspan(1)) {
    const std::string own = numbered ? own_number(passage) : "";
    if (is_top(passage)) {
      subsections = 0;
      passage.id = numbered && !passage.anchor.empty() ? passage.anchor : std::to_string(++sections);
    } else {
      passage.id = fmt::format("{}.{}", parent, ++subsections);
    }
    if (!own.empty()) passage.id = own;
    const std::string wanted = passage.id;
    for (int again = 2; !taken.insert(passage.id).second; ++again) passage.id = fmt::format("{}-{}", wanted, again);
    if (is_top(passage)) parent = passage.id;
  }
}

void fill_markdown(std::vector<Passage>& passages, const Lines& lines) {
  for (size_t index = 0; index < passages.size(); ++index) {
    Passage& passage = passages[index];
    const auto is_blank = [&](std::int64_t line) { return trim(lines[static_cast<size_t>(line - 1)]).empty(); };
    passage.last_line = index + 1 < passages.size() ? passages[index + 1].first_line - 1 : std::ssize(lines);
    while (passage.last_line >= passage.first_line && is_blank(passage.last_line)) --passage.last_line;
    while (passage.first_line <= passage.last_line && is_blank(passage.first_line)) ++passage.first_line;
    passage.markdown = join(Strings(lines.begin() + passage.first_line - 1, lines.begin() + passage.last_line), "\n");
  }
}

}  // namespace

std::string Article::prose() const {
  std::string text;
  for (const auto& passage : passages) text += passage.title + "\n" + passage.prose() + "\n";
  return text;
}

Article parse_article(std::string_view text) {
  const std::string clean =
      redact_keeping_lines(replace_all(replace_all(to_valid_utf8(without_bom(text)), "\r\n", "\n"), "\r", "\n"));
  Article article{.matter = parse_front_matter(clean)};
  Lines lines = split_lines(clean);
  std::fill_n(lines.begin(), article.matter.lines, std::string_view());
  const std::vector<Container> blocks = blocks_of(join(Strings(lines.begin(), lines.end()), "\n"));

  // One H1 is the title. Several are sections.
  const int top_level = std::ranges::count(blocks, 1, &Container::level) > 1 ? 1 : 2;
  article.title = article.matter.text({"title", "name"});
  article.passages.push_back({.id = "0", .first_line = 1});
  bool in_section = false;
  for (const auto& block : blocks) {
    if (block.level == 1 && article.title.empty()) article.title = passage_at(block, lines, 0).title;
    if (block.level >= top_level && block.level <= 3) {
      in_section = in_section || block.level == top_level;
      article.passages.push_back(passage_at(block, lines, block.level > top_level && in_section ? 2 : 1));
    } else if (block.level != 1) {
      add_text(article.passages.back(), block);
    }
  }
  number_passages(article.passages);
  fill_markdown(article.passages, lines);
  return article;
}

std::string slug_of(std::string_view title) {
  const std::string folded = fold(title);
  std::string slug;
  for (std::string_view rest = folded; !rest.empty();) {
    const char32_t character = take_code_point(rest);
    if (is_word_character(character)) {
      append_utf8(slug, character);
    } else if (!slug.empty() && slug.back() != '-' && character != U'\'' && character != U'’') {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

std::string thesis_of(const Article& article) {
  constexpr size_t enough = 90;
  constexpr size_t longest = 400;
  std::string thesis = article.matter.text({"thesis", "description", "summary", "excerpt", "abstract", "subtitle"});
  if (!thesis.empty()) return shorten(thesis, longest);
  for (const auto& passage : article.passages) {
    for (const auto& paragraph : passage.paragraphs) {
      // A byline, a caption or an alert is no sentence.
      static const RE2 sentence_end("[.。!！?？]");
      if (paragraph.starts_with('[') || paragraph.starts_with('|') || !RE2::PartialMatch(paragraph, sentence_end))
        continue;
      for (const auto sentence : sentences_of(paragraph)) {
        thesis += (thesis.empty() ? "" : " ") + std::string(sentence);
        if (thesis.size() >= enough) return shorten(thesis, longest);
      }
    }
  }
  return thesis;
}

}  // namespace cm::text
