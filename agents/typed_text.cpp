#include "agents/typed_text.h"

#include <re2/re2.h>

#include <algorithm>
#include <optional>

#include "base/resources.h"
#include "base/strings.h"
#include "text/block.h"

namespace cm::agents {
namespace {

constexpr size_t npos = std::string_view::npos;

const Strings& injected_tags() {
  static const Strings tags = list_resource("data/read/injected_tags.txt");
  return tags;
}

struct Span {
  std::string_view inside;
  size_t length = 0;  // 0 if there is none
  bool pasted = false;
};

// A closing tag may repeat the attributes of the opening one, which keeps a paste from ending itself.
Span element_at(std::string_view text, std::string_view name, bool starts_line) {
  const size_t open_end = text.substr(0, 300).find('>');
  if (open_end == npos) return {};
  size_t close = text.find("</" + std::string(text.substr(1, open_end)), open_end);
  if (close == npos) close = text.find("</" + std::string(name), open_end);
  // In the middle of a sentence, a tag that is never closed is only being talked about.
  if (close == npos) return starts_line ? Span{text.substr(open_end + 1), text.size()} : Span{};
  return {text.substr(open_end + 1, close - open_end - 1), std::min(text.find('>', close), text.size() - 1) + 1};
}

// `text` starts with '<'.
Span foreign_span(std::string_view text, bool starts_line) {
  if (const size_t size = text::leading_block_size(text)) return {{}, size};
  const std::string_view name = text.substr(1, text.substr(0, 60).find_first_of(" >") - 1);
  const bool pasted = name == "pasted_content";
  if (!pasted && !contains(injected_tags(), name)) return {};
  Span span = element_at(text, name, starts_line);
  span.pasted = pasted;
  return span;
}

std::ptrdiff_t count_spaces(std::string_view text) {
  return std::ranges::count(trim(text), ' ');
}

bool is_sentences(std::string_view inside) {
  return !trim(inside).starts_with('<') && count_spaces(inside) >= 4 && inside.find_first_of(".\n") != npos;
}

struct Element {
  std::string name;
  Span span;

  bool has_parts() const { return name.find_first_of("-_") != npos; }
  bool is_prose() const { return is_sentences(span.inside); }
  bool is_wrapper() const { return has_parts() && is_prose(); }
};

// The closed element of any name that `text` starts with, if no other code deals with it.
std::optional<Element> any_element(std::string_view text) {
  static const RE2 opening(R"(^(<([A-Za-z][\w:-]*)(?:\s[^<>]*|/)?>))");
  std::string tag;
  std::string name;
  if (!text.starts_with('<') || !RE2::PartialMatch(text, opening, &tag, &name)) return std::nullopt;
  const Span span = tag.ends_with("/>") ? Span{{}, tag.size()} : element_at(text, name, false);
  if (span.length == 0 || name == "pasted_content" || ascii_lower(name) == "private") return std::nullopt;
  return Element{name, span};
}

// One with sentences in it and a name in several parts is a wrapper. Any other may have been pasted, so it stays
// searchable.
void set_aside(const Element& element, std::string_view text, TypedText& result, bool may_be_pasted = false) {
  static const RE2 document(R"(</(?:a|p|div|span|li|button)>|\s(?:class=|xmlns))");
  const std::string_view whole = text.substr(0, element.span.length);
  result.around.append(whole).append("\n");
  if (may_be_pasted || !element.is_wrapper() || RE2::PartialMatch(whole, document))
    result.pasted.append(whole).append("\n");
}

bool ends_line(std::string_view rest) {
  return trim(rest.substr(0, rest.find_first_of("\n<"))).empty();
}

// Takes off the elements that open a prompt.
std::string_view unwrap(std::string_view prompt, TypedText& result) {
  static const RE2 holds_request("(?i)user[-_](?:query|request|message|input|prompt)");
  static const RE2 names_output(R"(\s*[^\n]*(?:: /|:\\)[^\n]*)");
  prompt = trim(without_bom(prompt));
  while (const auto element = any_element(prompt)) {
    const auto& [name, span] = *element;
    std::string_view rest = prompt.substr(span.length);
    const bool is_known = contains(injected_tags(), name);
    if (!is_known && !element->is_wrapper() && !ends_line(rest)) break;
    // People do write a whole prompt as elements with plain names.
    const bool is_all_elements = prompt.ends_with('>') && (trim(rest).empty() || trim(rest).starts_with('<'));
    if (!element->has_parts() && (!element->is_prose() || is_all_elements || is_client_message(prompt))) break;
    if (RE2::FullMatch(name, holds_request)) {
      result.typed.append(span.inside).append("\n");
    } else if (name.ends_with("notification")) {
      re2::StringPiece after(rest);
      while (RE2::Consume(&after, names_output)) rest = {after.data(), after.size()};
    } else if (!is_known) {
      set_aside(*element, prompt, result);
    }
    prompt = trim(rest);
  }
  return prompt;
}

// Takes out an element that follows typed words, unless it is part of their sentence, or of code or a private passage.
Span later_element(std::string_view text, TypedText& result) {
  const auto element = any_element(text);
  if (!element) return {};
  const std::string_view before = result.typed;
  const bool stands_apart =
      trim(before.substr(before.rfind('\n') + 1)).empty() && ends_line(text.substr(element->span.length));
  // A prompt that starts as markup is written in elements with plain names, or pasted whole.
  const bool follows_words = !trim(before).empty() && !trim(before).starts_with('<');
  if (!element->is_wrapper() && !(stands_apart && follows_words)) return {};
  const std::string lower = ascii_lower(before);
  if (std::ranges::count(before, '`') % 2 == 1 || lower.rfind("<private") + 1 > lower.rfind("</private") + 1) return {};
  // Amid words or other markup, even what looks like a wrapper may have been pasted.
  const std::string_view rest = trim(text.substr(element->span.length));
  set_aside(*element, text, result, contains(before, "<") || (!rest.empty() && !rest.starts_with('<')));
  return {{}, element->span.length};
}

}  // namespace

TypedText separate_typed(std::string_view prompt) {
  TypedText result;
  prompt = unwrap(prompt, result);
  // A prompt made of unclosed tags must not cost a search of all the rest for each.
  int searches_left = 200;
  int tags_left = 1000;
  for (size_t at = prompt.find('<'); at != npos && searches_left > 0; at = prompt.find('<')) {
    result.typed += prompt.substr(0, at);
    prompt.remove_prefix(at);
    Span span = foreign_span(prompt, result.typed.empty() || result.typed.ends_with('\n'));
    if (span.length == 0 && --tags_left > 0) span = later_element(prompt, result);
    if (span.length == 0 && prompt.size() > 100'000 && is_lower(prompt[1])) --searches_left;
    const bool is_in_code = span.length > 0 && std::ranges::count(result.typed, '`') % 2 == 1;
    if (span.pasted || is_in_code) result.pasted.append(span.inside).append("\n");
    result.typed += span.length == 0 ? '<' : '\n';
    prompt.remove_prefix(std::max<size_t>(span.length, 1));
  }
  (searches_left > 0 ? result.typed : result.pasted) += prompt;
  result.typed = replace_all(trim(without_bom(result.typed)), "\r\n", "\n");
  return result;
}

bool is_client_message(std::string_view message) {
  static const Strings openings = list_resource("data/read/client_openings.txt");
  message = trim(message);
  return std::any_of(openings.begin(), openings.end(), [&](const auto& start) { return message.starts_with(start); });
}

bool is_command(std::string_view text) {
  return text.starts_with('!') ||
         (text.starts_with('/') && !contains(text.substr(1, text.find_first_of(" \n") - 1), "/"));
}

TypedText typed_in_line(std::string_view line) {
  line = trim(line);
  if (!is_command(line)) return separate_typed(line);
  const size_t end = line.starts_with('!') ? line.size() : std::min(line.find_first_of(" \n"), line.size());
  return typed_after_command(line.substr(0, end), line.substr(end));
}

TypedText typed_after_command(std::string_view command, std::string_view arguments) {
  TypedText text =
      count_spaces(arguments) >= 3 ? separate_typed(arguments) : TypedText{.around = std::string(arguments)};
  text.around.append("\n").append(command);
  return text;
}

std::string_view element_text(std::string_view text, std::string_view tag) {
  const std::string opening = "<" + std::string(tag) + ">";
  const size_t start = text.find(opening);
  if (start == npos) return {};
  text.remove_prefix(start + opening.size());
  return text.substr(0, text.find("</" + std::string(tag) + ">"));
}

}  // namespace cm::agents
