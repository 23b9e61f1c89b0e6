// The lines of a plain or zstd-compressed file of any size, in bounded memory. A .json file is one line.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/json.h"

namespace cm::agents {

inline constexpr size_t max_line_bytes = size_t{32} << 20U;

struct Line {
  std::string_view text;  // valid until the next line is read, and padded for RecordParser
  std::int64_t number = 0;
  bool ended = true;      // false for a last line that its writer may not have finished
  bool too_long = false;  // then `text` is empty
};

class LineReader {
 public:
  // This and the others throw an Error that names the file.
  explicit LineReader(const Path& file);
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  ~LineReader();

  // As it was when the file was opened.
  FileStamp stamp() const { return stamp_; }
  std::int64_t offset() const { return offset_; }

  std::optional<Line> next();
  // Leaves the last line, which has not ended, to be read again from the next bookmark.
  void put_back() { offset_ = line_offset_; }

  Json bookmark() const;
  // Before the first line. Returns false, staying at the start, if the file no longer holds what was read.
  bool resume(const Json& bookmark);

 private:
  class Decompressor;
  bool fill();
  std::string digest_before(std::int64_t offset) const;

  Path file_;
  Descriptor descriptor_;
  FileStamp stamp_;
  bool is_one_line_ = false;
  std::unique_ptr<Decompressor> decompressor_;
  std::unique_ptr<char, void (*)(void*)> buffer_;
  size_t capacity_ = 0;
  size_t begin_ = 0;  // what is buffered and not yet returned
  size_t end_ = 0;
  size_t chunk_;
  std::int64_t offset_ = 0;  // of begin_ in the file's text
  std::int64_t line_offset_ = 0;
  std::int64_t lines_ended_ = 0;
};

}  // namespace cm::agents
