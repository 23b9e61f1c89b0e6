#include "text/signs.h"

#include <re2/re2.h>

#include <map>
#include <memory>

#include "base/error.h"
#include "base/resources.h"
#include "base/strings.h"

namespace cm::text {
namespace {

using Programs = std::map<std::string, std::unique_ptr<RE2>, std::less<>>;

Programs load_signs() {
  constexpr std::string_view file = "data/notes/signs.txt";
  std::map<std::string, Strings> patterns;
  for (const auto& line : list_resource(file)) {
    const size_t space = line.find(' ');
    patterns[line.substr(0, space)].push_back("(?i:" + line.substr(space + 1) + ")");
  }
  Programs programs;
  for (const auto& [name, lines] : patterns) {
    const auto& program = programs[name] = std::make_unique<RE2>(join(lines, "|"), RE2::Quiet);
    if (!program->ok()) fail("{}: a pattern for {} is wrong: {}", file, name, program->error());
  }
  return programs;
}

}  // namespace

int count_signs(std::string_view name, std::string_view text) {
  static const Programs programs = load_signs();
  const auto program = programs.find(name);
  if (program == programs.end()) fail("there is no sign called {}", name);
  const re2::StringPiece whole(text.data(), text.size());
  int count = 0;
  re2::StringPiece found;
  for (size_t from = 0;
       from < text.size() && program->second->Match(whole, from, text.size(), RE2::UNANCHORED, &found, 1); ++count) {
    from = static_cast<size_t>(found.data() - text.data()) + std::max<size_t>(found.size(), 1);
  }
  return count;
}

}  // namespace cm::text
