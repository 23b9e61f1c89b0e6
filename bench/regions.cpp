// Checks that each instruction file in a folder survives adding and deleting a region, and times the parser.
// Usage: bench_regions FOLDER
#include <algorithm>
#include <cstdio>
#include <ctime>

#include "base/error.h"
#include "text/markdown.h"
#include "tools/regions/region_edits.h"

namespace cm {
namespace {

constexpr size_t sample_bytes = size_t{10} * 1024;

bool survives(const std::string& text) {
  const std::string crlf = std::string(utf8_bom) + replace_all(text, "\n", "\r\n");
  for (const auto& variant : {text, crlf, std::string(trim_right(text))}) {
    for (const bool at_start : {false, true}) {
      const std::string added =
          regions::add_region(regions::Document(variant), "bench", "## Heading\n\n@README.md", {at_start});
      if (regions::delete_region(regions::Document(added), "bench") != variant) return false;
    }
  }
  return true;
}

// The parser's most work: the file repeated or cut to 10 KB, all of it inside one region.
std::string sample_of(const std::string& file_text) {
  const regions::Document document(file_text);
  const std::string_view text =
      document.bytes(0, text::unclosed_fence(document.text()).value_or(document.lines().size()));
  std::string body;
  for (text::Fences fences; !text.empty();) {
    for (const auto line : split_lines(text)) {
      if (body.size() >= sample_bytes && !fences.is_open())
        return regions::add_region(regions::Document(""), "all", body, {});
      fences.take(line);
      body.append(line).append("\n");
    }
  }
  fail("an empty file cannot be timed");
}

// The median of several batches, in CPU time.
double milliseconds_to_parse(const std::string& text) {
  constexpr int batch = 200;
  std::array<double, 9> times{};
  for (auto& time : times) {
    const std::clock_t start = std::clock();
    for (int run = 0; run < batch; ++run) {
      if (regions::Document(text).region("all").items.empty()) fail("the sample has no items");
    }
    time = 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / batch;
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

int measure(const Path& folder) {
  std::vector<Path> files{fs::directory_iterator(folder), fs::directory_iterator()};
  if (files.empty()) fail("{} holds no files", folder.string());
  std::sort(files.begin(), files.end());
  std::vector<double> times;
  size_t intact = 0;
  for (const auto& file : files) {
    const std::string text = read_file(file);
    const bool is_intact = survives(text);
    intact += is_intact ? 1 : 0;
    times.push_back(milliseconds_to_parse(sample_of(text)));
    fmt::print("{:<8}{:.3f} ms  {}\n", is_intact ? "intact" : "CHANGED", times.back(), file.filename().string());
  }
  std::sort(times.begin(), times.end());
  fmt::print("{} of {} intact; parsing 10 KB: median {:.3f} ms, slowest {:.3f} ms\n", intact, files.size(),
             times[times.size() / 2], times.back());
  return intact == files.size() ? 0 : 1;
}

}  // namespace
}  // namespace cm

int main(int argc, char** argv) {
  try {
    if (argc != 2) cm::fail("usage: bench_regions FOLDER");
    return cm::measure(argv[1]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
