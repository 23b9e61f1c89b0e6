#include "tools/regions/document.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "text/markdown.h"

namespace cm::regions {
namespace {

constexpr std::string_view start_word = "MEMORY_START:";
constexpr std::string_view end_word = "MEMORY_END:";

// The name in a line that is just "<!-- WORD name -->".
std::optional<std::string> marked_name(std::string_view line, std::string_view word) {
  line = trim(line);
  if (!line.starts_with("<!--") || line.find("-->", 4) != line.size() - 3) return std::nullopt;
  line = trim(line.substr(4, line.size() - 7));
  if (!line.starts_with(word)) return std::nullopt;
  return std::string(trim(line.substr(word.size())));
}

}  // namespace

Document::Document(std::string_view text) : text_(text), lines_(split_lines(without_bom(text))) {
  const std::vector<size_t> candidates = text::marked_lines(lines_);
  problems_ = text::marker_problems(lines_, candidates);
  read_regions(candidates);
  std::stable_sort(problems_.begin(), problems_.end(), [](const auto& a, const auto& b) { return a.line < b.line; });
}

void Document::read_regions(const std::vector<size_t>& candidates) {
  std::optional<Region> open;
  const auto report_unclosed = [&] {
    if (open) problems_.push_back({open->first + 1, fmt::format("region \"{}\" has no MEMORY_END marker", open->name)});
  };
  for (const size_t index : candidates) {
    if (const auto name = marked_name(lines_[index], start_word)) {
      report_unclosed();
      if (name->empty()) problems_.push_back({index + 1, "a region has no name"});
      if (find(*name) != nullptr) problems_.push_back({index + 1, fmt::format("there are two regions \"{}\"", *name)});
      open = Region{*name, index};
    } else if (const auto closed = marked_name(lines_[index], end_word)) {
      if (open && open->name == *closed) {
        regions_.push_back({open->name, open->first, index, parse_items(lines_, open->first + 1, index)});
        open.reset();
      } else {
        problems_.push_back({index + 1, fmt::format("region \"{}\" has no MEMORY_START marker", *closed)});
      }
    }
  }
  report_unclosed();
}

const Region* Document::find(std::string_view name) const {
  const auto found = std::find_if(regions_.begin(), regions_.end(), [&](const auto& one) { return one.name == name; });
  return found == regions_.end() ? nullptr : &*found;
}

const Region& Document::region(std::string_view name) const {
  if (const Region* found = find(name)) return *found;
  Strings names;
  for (const auto& other : regions_) names.push_back(other.name);
  fail("there is no region \"{}\"; the file has {}", name, names.empty() ? "none" : join(names, ", "));
}

size_t Document::offset_of(size_t line) const {
  return line < lines_.size() ? static_cast<size_t>(lines_[line].data() - text_.data()) : text_.size();
}

std::string_view Document::bytes(size_t first, size_t end) const {
  return text_.substr(offset_of(first), offset_of(end) - offset_of(first));
}

std::string_view Document::line_end() const {
  return bytes(0, 1).ends_with("\r\n") ? "\r\n" : "\n";
}

std::string Document::with_lines(size_t first, size_t end, std::string replacement) const {
  std::string result(text_.substr(0, offset_of(first)));
  const bool reaches_open_end = end >= lines_.size() && !lines_.empty() && !text_.ends_with('\n');
  if (!reaches_open_end) return result.append(replacement).append(text_.substr(offset_of(end)));

  // After a lone CR, a bare LF would read as one CRLF, and taking it away again would take the CR.
  if (first >= lines_.size()) replacement.insert(0, text_.ends_with('\r') ? "\r\n" : line_end());
  result += replacement;
  if (result.ends_with('\n')) result.resize(result.size() - (result.ends_with("\r\n") ? 2 : 1));
  return result;
}

std::string start_marker(std::string_view name) {
  return fmt::format("<!-- {} {} -->", start_word, name);
}

std::string end_marker(std::string_view name) {
  return fmt::format("<!-- {} {} -->", end_word, name);
}

Json to_json(const Region& region) {
  return Json::object({{"name", region.name}, {"items", Json::array_of(region.items)}});
}

Json to_json(const Document& document) {
  return Json::object({{"regions", Json::array_of(document.regions())}});
}

}  // namespace cm::regions
