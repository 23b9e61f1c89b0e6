#include "agents/line_reader.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "agents/record.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/strings.h"

namespace cm::agents {
namespace {

// Reads start small, because a survey wants only a file's first lines.
constexpr size_t first_chunk = size_t{16} << 10U;
constexpr size_t largest_chunk = size_t{128} << 10U;

size_t read_some(int descriptor, char* into, size_t size, const Path& file) {
  while (true) {
    const ssize_t count = ::read(descriptor, into, size);
    if (count >= 0) return static_cast<size_t>(count);
    if (errno != EINTR) fail("cannot read {}: {}", file.string(), errno_text(errno));
  }
}

// A lone CR ends a line only between two objects, where no single record can have one.
size_t line_end_in(std::string_view text, size_t searched) {
  const size_t newline = text.find('\n', searched);
  if (newline != std::string_view::npos) return newline;
  const size_t between = text.find("\r{", searched - std::min<size_t>(searched, 1));
  return between != std::string_view::npos && text.substr(0, between).ends_with('}') ? between : newline;
}

}  // namespace

class LineReader::Decompressor {
 public:
  size_t read(int descriptor, char* into, size_t size, const Path& file) {
    ZSTD_outBuffer output{into, size, 0};
    while (output.pos == 0) {
      if (input_.pos == input_.size)
        input_ = {bytes_.data(), read_some(descriptor, bytes_.data(), bytes_.size(), file), 0};
      if (input_.size == 0 && wanted_ == 0) break;
      wanted_ = ZSTD_decompressStream(stream_.get(), &output, &input_);
      if (ZSTD_isError(wanted_) != 0) fail("cannot decompress {}: {}", file.string(), ZSTD_getErrorName(wanted_));
      if (input_.size == 0 && output.pos == 0) fail("cannot decompress {}: it is cut short", file.string());
    }
    return output.pos;
  }

 private:
  std::unique_ptr<ZSTD_DStream, size_t (*)(ZSTD_DStream*)> stream_{ZSTD_createDStream(), ZSTD_freeDStream};
  std::vector<char> bytes_ = std::vector<char>(largest_chunk);
  ZSTD_inBuffer input_{};
  size_t wanted_ = 0;  // 0 between frames
};

// O_NONBLOCK, or opening a named pipe would wait for ever.
LineReader::LineReader(const Path& file)
    : file_(file),
      descriptor_(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)),
      buffer_(nullptr, std::free),
      chunk_(first_chunk) {
  struct stat status{};
  if (!descriptor_ || ::fstat(descriptor_.get(), &status) != 0)
    fail("cannot read {}: {}", file.string(), errno_text(errno));
  if (!S_ISREG(status.st_mode)) fail("cannot read {}: it is not a regular file", file.string());
  stamp_ = stamp_of(file).value_or(FileStamp());
  is_one_line_ = file.extension() == ".json";
  if (file.extension() == ".zst") decompressor_ = std::make_unique<Decompressor>();
}

LineReader::~LineReader() = default;

bool LineReader::fill() {
  if (begin_ > 0) std::memmove(buffer_.get(), buffer_.get() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  const size_t needed = end_ + chunk_ + RecordParser::padding;
  if (needed > capacity_ || capacity_ > 16 * needed) {
    // realloc, because it neither copies a large block nor touches the pages that are not yet used.
    capacity_ = 2 * needed;
    auto* moved = static_cast<char*>(std::realloc(buffer_.get(), capacity_));
    if (moved == nullptr) fail("cannot read {}: out of memory", file_.string());
    static_cast<void>(buffer_.release());  // NOLINT(bugprone-unused-return-value): realloc took it
    buffer_.reset(moved);
  }
  char* into = buffer_.get() + end_;
  const size_t count = decompressor_ ? decompressor_->read(descriptor_.get(), into, chunk_, file_)
                                     : read_some(descriptor_.get(), into, chunk_, file_);
  end_ += count;
  std::memset(buffer_.get() + end_, ' ', RecordParser::padding);
  chunk_ = std::min(2 * chunk_, largest_chunk);
  return count > 0;
}

std::optional<Line> LineReader::next() {
  Line line{.number = lines_ended_ + 1};
  line_offset_ = offset_;
  size_t length = 0;
  while (true) {
    const std::string_view buffered(buffer_.get() + begin_, end_ - begin_);
    const size_t newline = is_one_line_ ? std::string_view::npos : line_end_in(buffered, length);
    length = std::min(newline, buffered.size());
    if (length > max_line_bytes) line.too_long = true;
    if (newline != std::string_view::npos) break;
    if (line.too_long) {
      offset_ += static_cast<std::int64_t>(length);
      begin_ = end_;
      length = 0;
    }
    line.ended = fill();
    if (!line.ended) break;
  }
  if (!line.ended && length == 0 && !line.too_long) return std::nullopt;
  if (!line.too_long) line.text = without_bom({buffer_.get() + begin_, length});
  const size_t taken = length + (line.ended ? 1 : 0);
  begin_ += taken;
  offset_ += static_cast<std::int64_t>(taken);
  if (line.ended) ++lines_ended_;
  return line;
}

// The first and last bytes that were read: enough to tell a file that grew from one that was replaced.
std::string LineReader::digest_before(std::int64_t offset) const {
  const auto size = static_cast<size_t>(std::min<std::int64_t>(offset, 1024));
  std::string bytes(2 * size, '\0');
  const ssize_t head = ::pread(descriptor_.get(), bytes.data(), size, 0);
  const ssize_t tail = ::pread(descriptor_.get(), bytes.data() + size, size, offset - static_cast<std::int64_t>(size));
  return head + tail == static_cast<ssize_t>(bytes.size()) ? hash_hex(bytes) : "";
}

Json LineReader::bookmark() const {
  if (decompressor_ || is_one_line_) return {};
  return Json::object({{"offset", offset_}, {"lines", lines_ended_}, {"digest", digest_before(offset_)}});
}

bool LineReader::resume(const Json& bookmark) {
  const std::int64_t offset = bookmark["offset"].integer();
  const std::string digest = bookmark["digest"].text();
  if (decompressor_ || offset <= 0 || digest.empty() || digest != digest_before(offset)) return false;
  if (::lseek(descriptor_.get(), offset, SEEK_SET) != offset) return false;
  offset_ = offset;
  lines_ended_ = bookmark["lines"].integer();
  return true;
}

}  // namespace cm::agents
