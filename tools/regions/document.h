// An instruction file read as regions. It keeps the text itself and only points into it, so writing back what was not
// edited cannot change a byte.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/block.h"
#include "tools/regions/item.h"

namespace cm::regions {

struct Region {
  std::string name;
  size_t first = 0;  // the line of its start marker, counted from 0
  size_t last = 0;   // and of its end marker
  std::vector<Item> items;
};

// `text` must outlive it.
class Document {
 public:
  explicit Document(std::string_view text);

  std::string_view text() const { return text_; }
  // Without the BOM and line ends.
  const std::vector<std::string_view>& lines() const { return lines_; }
  const std::vector<Region>& regions() const { return regions_; }
  // Markers that do not pair up, those of the published block too, and the marks of a merge conflict.
  const std::vector<text::MarkerProblem>& problems() const { return problems_; }

  const Region* find(std::string_view name) const;
  // Throws, naming the regions that there are.
  const Region& region(std::string_view name) const;

  // The bytes of lines [first, end), with their line ends.
  std::string_view bytes(size_t first, size_t end) const;
  // That of the first line; LF if there is none.
  std::string_view line_end() const;
  // The text with lines [first, end) replaced by `replacement`, which is whole lines. A text that had no final line
  // end still has none.
  std::string with_lines(size_t first, size_t end, std::string replacement) const;

 private:
  size_t offset_of(size_t line) const;
  void read_regions(const std::vector<size_t>& candidates);

  std::string_view text_;
  std::vector<std::string_view> lines_;
  std::vector<Region> regions_;
  std::vector<text::MarkerProblem> problems_;
};

std::string start_marker(std::string_view name);
std::string end_marker(std::string_view name);

// {name, items}, and {regions: […]}.
Json to_json(const Region& region);
Json to_json(const Document& document);

}  // namespace cm::regions
