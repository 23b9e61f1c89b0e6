#include "text/decoding.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include "base/error.h"

namespace cm::text {
namespace {

using std::string_view_literals::operator""sv;

// The text, or the error with FILE for the file's name.
std::string outcome_of_reading(std::string_view bytes) {
  const Path file = Path(testing::TempDir()) / fmt::format("decoding-{}.md", getpid());
  write_file(file, bytes);
  std::string outcome;
  try {
    outcome = read_text_file(file);
  } catch (const Error& error) {
    outcome = "FILE" + std::string(error.what()).substr(file.native().size());
  }
  fs::remove(file);
  return outcome;
}

TEST(Decoding, AFileIsReadOrNamedWithItsCause) {
  const std::pair<std::string_view, std::string_view> table[] = {
      {"", ""},
      {"é店\r\n", "é店\r\n"},
      {"\xEF\xBB\xBFé", "é"},
      {"\xFF\xFE\xE9\0\x97\x5E\x3D\xD8\0\xDE"sv, "é店😀"},
      {"\xFE\xFF\0\xE9\x5E\x97"sv, "é店"},
      {"\xFF\xFE", ""},
      {"\xFF\xFEx\0y"sv, "FILE is UTF-16 that is cut off"},
      {"\xFF\xFE\x3D\xD8x\0"sv, "FILE is UTF-16 that is damaged"},
      {"\xFF\xFEx\0\0\xDE"sv, "FILE is UTF-16 that is damaged"},
      {"\xFF\xFEx\0\x3D\xD8"sv, "FILE is UTF-16 that is damaged"},
      {"x\0y\0"sv, "FILE is not a text file in UTF-8 or UTF-16"},
      {"\xFF\xFE\0\0x\0\0\0"sv, "FILE is not a text file in UTF-8 or UTF-16"},
      {"fine\ncaf\xE9\n", "FILE:2: this line is not UTF-8 text; save the file as UTF-8"},
      {"a long first line\n\0"sv, "FILE:2: this line is not UTF-8 text; save the file as UTF-8"}};
  for (const auto& [bytes, expected] : table) EXPECT_EQ(outcome_of_reading(bytes), expected);
}

TEST(Decoding, StrayBytesAreKeptAndMayBeEditedAround) {
  EXPECT_EQ(decode("a.md", "caf\xE9"), "caf\xE9");
  EXPECT_TRUE(is_editable_text("caf\xE9"));
  for (const auto bytes : {"\xFF\xFE\x97\x5E"sv, "\xFE\xFF\x5E\x97"sv, "a\0"sv}) EXPECT_FALSE(is_editable_text(bytes));
}

}  // namespace
}  // namespace cm::text
