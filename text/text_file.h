// A text as lines that can be replaced while every other byte, the BOM and each line end included, stays as it was.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/strings.h"

namespace cm::text {

class TextFile {
 public:
  // Lines are numbered as by split_lines(), from 0.
  explicit TextFile(std::string_view bytes);

  size_t size() const { return lines_.size(); }
  // Without its line end.
  const std::string& line(size_t index) const { return lines_.at(index).text; }
  Strings lines(size_t first, size_t count) const;

  // New lines get the file's usual line end. A file that had no final line end still has none, so that taking the
  // same lines out again restores it.
  void replace(size_t first, size_t count, const Strings& lines);

  std::string bytes() const;

 private:
  struct Line {
    std::string text;
    std::string_view end;
  };

  bool has_bom_;
  bool lacks_final_end_;
  std::string_view usual_end_ = "\n";
  std::vector<Line> lines_;
};

}  // namespace cm::text
