#include "tools/setup/json_layout.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "agents/agent.h"
#include "base/strings.h"

namespace cm::setup {
namespace {

constexpr std::string_view white_space = " \t\r\n";

// The offset after the value that starts at `at`. The text is known to be valid, so this only matches brackets.
size_t end_of_value(std::string_view text, size_t at) {
  if (!contains("\"{[", text.substr(at, 1))) return std::min(text.find_first_of(",]} \t\r\n", at), text.size());
  return at + JsonEnd().find_in(text.substr(at));
}

struct Element {
  std::string_view comma;  // with the space before it; empty for the first
  std::string_view space;
  std::string_view label;  // `"key": `, or nothing in an array
  std::string key;
  std::string_view value;
};

struct Container {
  std::vector<Element> elements;
  std::string_view closing;  // the last bracket and the space before it
};

// A comment counts as space.
Container take_apart(std::string_view commented) {
  const std::string text = agents::without_json_comments(commented);
  Container container;
  size_t at = 1;
  const auto take_to = [&](size_t end) {
    const size_t begin = std::exchange(at, end);
    return commented.substr(begin, end - begin);
  };
  while (text.find_first_not_of(white_space, at) != text.size() - 1) {
    Element element;
    if (!container.elements.empty()) element.comma = take_to(text.find(',', at) + 1);
    element.space = take_to(text.find_first_not_of(white_space, at));
    if (text.front() == '{') {
      const size_t key_end = end_of_value(text, at);
      element.key = Json::parse(text.substr(at, key_end - at), "a key").text();
      element.label = take_to(text.find_first_not_of(white_space, text.find(':', key_end) + 1));
    }
    element.value = take_to(end_of_value(text, at));
    container.elements.push_back(std::move(element));
  }
  container.closing = commented.substr(at);
  return container;
}

std::string_view root_of(std::string_view text) {
  const std::string bare = agents::without_json_comments(text);
  const std::string_view root = trim(without_bom(bare));
  return text.substr(static_cast<size_t>(root.data() - bare.data()), root.size());
}

Json value_of(std::string_view text) {
  return Json::parse(agents::without_json_comments(text), "a value");
}

// The last line break in `space` and the indentation after it, without any comment.
std::string margin_in(std::string_view space) {
  const size_t line = space.rfind('\n');
  const size_t begin = line > 0 && space[line - 1] == '\r' ? line - 1 : line;
  return std::string(space.substr(begin, space.find_first_not_of(white_space, line) - begin));
}

class Rewriter {
 public:
  Rewriter(std::string_view text, Json blanks)
      : line_end_(contains(text, "\r\n") ? "\r\n" : "\n"), blanks_(std::move(blanks)) {
    const Container root = take_apart(root_of(text));
    if (root.elements.empty()) return;
    const std::string_view space = root.elements.front().space;
    one_line_ = !contains(space, "\n");
    if (!one_line_) step_ = replace_all(margin_in(space), "\r", "").substr(1);
  }

  // `margin` is the line break and indentation of the line on which the value starts.
  std::string rewrite(std::string_view text, const Json& wanted, const std::string& path,
                      const std::string& margin) const {
    if (value_of(text) == wanted) return std::string(text);
    const bool same_kind = (wanted.is_object() && text.front() == '{') || (wanted.is_array() && text.front() == '[');
    if (!same_kind) return spell(wanted, margin);

    const Container old = take_apart(text);
    std::string inner = one_line_ ? "" : margin + step_;
    if (!old.elements.empty() && contains(old.elements.back().space, "\n"))
      inner = margin_in(old.elements.back().space);
    const Strings parts = wanted.is_object() ? members(old, wanted, path, inner) : items(old, wanted, inner);
    const bool ends_in_comment = contains(old.closing, "/");
    if (parts.empty() && !ends_in_comment) return blanks_[path].text(wanted.dump());
    const std::string closing =
        old.elements.empty() && !ends_in_comment ? margin + text.back() : std::string(old.closing);
    std::string body = join(parts, "");
    const size_t lead = agents::without_json_comments(body).find_first_not_of(white_space);
    if (lead != std::string::npos && body[lead] == ',')
      contains(body.substr(0, lead), "/") ? body.erase(lead, 1) : body.erase(0, lead + 1);
    return text.front() + body + closing;
  }

  std::string first_margin() const { return one_line_ ? "" : line_end_; }

 private:
  static std::string kept(const Element& element, std::string_view value) {
    return std::string(element.comma).append(element.space).append(element.label).append(value);
  }

  Strings members(const Container& old, const Json& wanted, const std::string& path, const std::string& inner) const {
    Strings parts;
    const auto fields = wanted.fields();
    for (auto element = old.elements.begin(); element != old.elements.end(); ++element) {
      if (std::ranges::find(fields, element->key, &std::pair<std::string, Json>::first) == fields.end()) {
        if (contains(element->space, "/")) parts.emplace_back(element->space);  // the person's comment stays
        continue;
      }
      // Of a key that is given twice, readers take the last.
      const bool hidden =
          std::ranges::find(element + 1, old.elements.end(), element->key, &Element::key) != old.elements.end();
      parts.push_back(
          kept(*element, hidden ? std::string(element->value)
                                : rewrite(element->value, wanted[element->key], path + "/" + element->key, inner)));
    }
    for (const auto& [key, value] : fields) {
      if (std::ranges::find(old.elements, key, &Element::key) != old.elements.end()) continue;
      parts.push_back("," + inner + Json(key).dump() + (one_line_ ? ":" : ": ") + spell(value, inner));
    }
    return parts;
  }

  Strings items(const Container& old, const Json& wanted, const std::string& inner) const {
    Strings parts;
    auto unused = old.elements.begin();
    for (const Json& item : wanted.items()) {
      const auto same = std::find_if(unused, old.elements.end(),
                                     [&](const Element& element) { return value_of(element.value) == item; });
      if (same == old.elements.end()) {
        parts.push_back("," + inner + spell(item, inner));
        continue;
      }
      const bool needs_comma = same->comma.empty() && !parts.empty();
      parts.push_back((needs_comma ? "," : "") + kept(*same, same->value));
      unused = same + 1;
    }
    return parts;
  }

  std::string spell(const Json& value, const std::string& margin) const {
    if (one_line_) return value.dump();
    const std::string dumped = value.dump(1);
    Strings lines;
    for (const auto line : split_lines(dumped)) {
      const size_t depth = line.find_first_not_of(' ');
      lines.push_back(replace_all(line.substr(0, depth), " ", step_).append(line.substr(depth)));
    }
    return join(lines, margin);
  }

  std::string line_end_;
  Json blanks_;
  std::string step_ = "  ";
  bool one_line_ = false;
};

void note_blanks(std::string_view text, const std::string& path, int levels, Json& blanks) {
  if (levels == 0 || (text.front() != '{' && text.front() != '[')) return;
  const Container container = take_apart(text);
  if (container.elements.empty()) blanks.set(path, text);
  for (const auto& element : container.elements) {
    if (text.front() == '{') note_blanks(element.value, path + "/" + element.key, levels - 1, blanks);
  }
}

}  // namespace

std::string rewrite_json(std::string_view text, const Json& wanted, const Json& blanks) {
  const std::string_view root = root_of(text);
  const Rewriter rewriter(text, blanks);
  return std::string(text).replace(static_cast<size_t>(root.data() - text.data()), root.size(),
                                   rewriter.rewrite(root, wanted, "", rewriter.first_margin()));
}

Json blank_containers(std::string_view text) {
  Json blanks = Json::object();
  note_blanks(root_of(text), "", 3, blanks);
  return blanks;
}

}  // namespace cm::setup
