// An agent's transcript format. Adding one takes a file like claude.cpp and a line in transcript.cpp.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "agents/conversation.h"
#include "agents/record.h"
#include "base/places.h"

namespace cm::agents {

// Turns the records of one file, in order, into calls on its Conversation.
class FormatReader {
 public:
  virtual ~FormatReader() = default;

  // Returns false for a record of a type that it does not read.
  virtual bool read(const Field& record, std::int64_t line) = 0;
  // The file ends here, for now.
  virtual void finish() {}
  // What it must know to go on when the file has grown. It is stored, so any text in it must be redacted.
  virtual Json save() const = 0;
};

struct Format {
  std::string_view kind;
  std::vector<Path> (*folders)(const Places& places);
  // For each name at any depth in those folders, given as a path relative to the folder.
  bool (*is_transcript)(std::string_view path);
  // `saved` is null at the start of a file.
  std::unique_ptr<FormatReader> (*open)(Conversation& conversation, const Json& saved);
};

template <typename Reader>
std::unique_ptr<FormatReader> open_reader(Conversation& conversation, const Json& saved) {
  return std::make_unique<Reader>(conversation, saved);
}

Format claude_format();
Format codex_format();
Format gemini_format();

}  // namespace cm::agents
