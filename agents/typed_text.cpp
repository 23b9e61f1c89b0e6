#include "agents/typed_text.h"

#include <algorithm>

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

}  // namespace

TypedText separate_typed(std::string_view prompt) {
  TypedText result;
  // A prompt made of unclosed tags must not cost a search of all the rest for each.
  int searches_left = 200;
  for (size_t at = prompt.find('<'); at != npos && searches_left > 0; at = prompt.find('<')) {
    result.typed += prompt.substr(0, at);
    prompt.remove_prefix(at);
    const Span span = foreign_span(prompt, result.typed.empty() || result.typed.ends_with('\n'));
    if (span.length == 0 && prompt.size() > 100'000 && (prompt[1] >= 'a' && prompt[1] <= 'z')) --searches_left;
    if (span.pasted) result.pasted.append(span.inside).append("\n");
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

std::string_view element_text(std::string_view text, std::string_view tag) {
  const std::string opening = "<" + std::string(tag) + ">";
  const size_t start = text.find(opening);
  if (start == npos) return {};
  text.remove_prefix(start + opening.size());
  return text.substr(0, text.find("</" + std::string(tag) + ">"));
}

}  // namespace cm::agents
