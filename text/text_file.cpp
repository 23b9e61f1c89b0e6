#include "text/text_file.h"

#include <algorithm>

namespace cm::text {

TextFile::TextFile(std::string_view bytes)
    : has_bom_(bytes.starts_with(utf8_bom)), lacks_final_end_(!without_bom(bytes).empty() && !bytes.ends_with('\n')) {
  size_t crlf_count = 0;
  for (bytes = without_bom(bytes); !bytes.empty();) {
    const size_t end = std::min(bytes.find('\n'), bytes.size());
    const bool crlf = end < bytes.size() && bytes.substr(0, end).ends_with('\r');
    lines_.push_back({std::string(bytes.substr(0, crlf ? end - 1 : end)), crlf ? "\r\n" : "\n"});
    crlf_count += crlf ? 1 : 0;
    bytes.remove_prefix(std::min(end + 1, bytes.size()));
  }
  if (crlf_count * 2 > lines_.size() - (lacks_final_end_ ? 1 : 0)) usual_end_ = "\r\n";
  // A lone LF after a last CR would read as a line end of two bytes, and take the CR with it when it goes.
  if (lacks_final_end_) lines_.back().end = lines_.back().text.ends_with('\r') ? "\r\n" : usual_end_;
}

Strings TextFile::lines(size_t first, size_t count) const {
  Strings texts;
  for (size_t index = first; index < first + count; ++index) texts.push_back(line(index));
  return texts;
}

void TextFile::replace(size_t first, size_t count, const Strings& lines) {
  std::vector<Line> added;
  added.reserve(lines.size());
  for (const auto& text : lines) added.push_back({text, usual_end_});
  const auto start = lines_.begin() + static_cast<std::ptrdiff_t>(first);
  lines_.insert(lines_.erase(start, start + static_cast<std::ptrdiff_t>(count)), added.begin(), added.end());
}

std::string TextFile::bytes() const {
  std::string result(has_bom_ ? utf8_bom : "");
  for (const auto& line : lines_) result.append(line.text).append(line.end);
  if (lacks_final_end_ && !lines_.empty()) result.resize(result.size() - lines_.back().end.size());
  return result;
}

}  // namespace cm::text
