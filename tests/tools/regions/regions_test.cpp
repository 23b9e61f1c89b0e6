// Properties of the parser and the writer, over seeded documents made of awkward lines.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "text/markdown.h"
#include "tools/regions/operations.h"
#include "tools/regions/region_edits.h"

namespace cm::regions {
namespace {

constexpr unsigned cases = 600;

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  size_t below(size_t limit) { return random_() % limit; }

  std::string document(int regions) {
    const std::string line_end = below(2) == 0 ? "\n" : "\r\n";
    std::string text = pick({"", "", "---\npaths: a\n---\n"}) + lines();
    for (int index = 0; index < regions; ++index) {
      const std::string name = "r" + std::to_string(index);
      text += start_marker(name) + "\n" + lines() + end_marker(name) + "\n" + lines();
    }
    text = replace_all(text, "\n", line_end);
    return pick({"", std::string(utf8_bom)}) + text + pick({"", "", "no line end", "lone\r", "mixed\n", "\n```\nopen"});
  }

  Item item() {
    const std::vector<Item> items{{ItemType::heading, "New 見出し", "", 3},
                                  {ItemType::direct_ref, "docs/two words.md"},
                                  {ItemType::indirect_ref, "Makefile", "first\n`a/b.md`"},
                                  {ItemType::indirect_ref, "docs/bare.md"},
                                  {ItemType::code_block, "```\n" + start_marker("x") + "\n", "md"},
                                  {ItemType::text, "A new paragraph\nof two lines"},
                                  {ItemType::text, "- a new bullet"}};
    return items[below(items.size())];
  }

 private:
  std::string pick(const Strings& choices) { return choices[below(choices.size())]; }

  std::string lines() {
    std::string text;
    for (size_t count = below(8); count > 0; --count) {
      text += pick({"", "", " \t", "# Title  ", "@docs/a.md", "`@docs/b.md`", "- `docs/c.md`\n  - about c", "* bullet",
                    "1. step\n\n   more", "plain 😀 words", "bad \xFF byte", "***", "| a | b |",
                    "~~~sh\n\n" + end_marker("r0") + "\n~~~", "<!-- a comment -->"}) +
              "\n";
    }
    return text;
  }

  std::mt19937 random_;
};

Strings ids_of(const std::vector<Item>& items) {
  Strings ids;
  for (const auto& item : items) ids.push_back(id_of(item));
  return ids;
}

TEST(Regions, WritingWhatWasParsedChangesNothing) {
  for (unsigned seed = 0; seed < cases; ++seed) {
    const std::string text = Generator(seed).document(2);
    const Document document(text);
    ASSERT_EQ(document.regions().size(), 2U) << text;
    for (const auto& region : document.regions()) ASSERT_EQ(set_items(document, region.name, region.items), text);
  }
}

// The parser takes short cuts round cmark. Each lone end marker that it sees is a problem, which shows where it looked.
TEST(Regions, AMarkerIsCodeExactlyWhereCommonMarkSaysSo) {
  const std::string marker = end_marker("lone");
  const Strings choices{marker,      marker,          "```",         "```",       "```sh",  "",    "words",
                        "- item",    "- ```",         "> ```",       "  ```",     "````",   "~~~", "<div>",
                        "<!-- open", "    " + marker, "  " + marker, "1. `code`", "- <pre>"};
  for (unsigned seed = 0; seed < 5 * cases; ++seed) {
    Generator generator(seed);
    Strings lines(8);
    for (auto& line : lines) line = choices[generator.below(seed % 2 == 0 ? choices.size() : choices.size() / 2)];
    const std::string text = join(lines, "\n") + "\n";
    const std::vector<bool> in_code = text::code_lines(text);
    std::vector<size_t> expected;
    for (size_t index = 0; index < lines.size(); ++index) {
      if (lines[index].ends_with(marker) && !in_code[index]) expected.push_back(index + 1);
    }
    const Document document(text);
    std::vector<size_t> seen;
    for (const auto& problem : document.problems()) seen.push_back(problem.line);
    ASSERT_EQ(seen, expected) << text;
  }
}

TEST(Regions, ImportingAnExportChangesNothing) {
  for (unsigned seed = 0; seed < cases; ++seed) {
    const std::string text = Generator(seed).document(2);
    const Json operation = Json::object({{"action", "import"}, {"data", to_json(Document(text))}});
    ASSERT_EQ(apply_operation(text, operation, {}), text);
  }
}

TEST(Regions, MatchingJsonGivesItsRegionsInItsOrderAndKeepsTheTextAroundThem) {
  for (unsigned seed = 0; seed < cases; ++seed) {
    Generator generator(seed);
    const std::string text = generator.document(3);
    const Document document(text);
    const auto matched = [](const std::string& before, const Json& data) {
      return apply_operation(before, Json::object({{"action", "match"}, {"data", data}}), {});
    };
    std::vector<Region> regions = document.regions();
    const auto as_json = [&] { return Json::object({{"regions", Json::array_of(regions)}}); };
    regions[generator.below(3)].name = "renamed";
    ASSERT_EQ(matched(matched(text, as_json()), to_json(document)), text);

    std::swap(regions[generator.below(3)], regions[generator.below(3)]);
    regions[generator.below(3)] = Region{"other"};
    regions.insert(regions.begin() + static_cast<std::ptrdiff_t>(generator.below(4)), Region{"added"});
    const std::string edited = matched(text, as_json());
    ASSERT_EQ(to_json(Document(edited)).dump(), as_json().dump()) << text;
  }
}

TEST(Regions, AddingThenDeletingARegionRestoresEveryByte) {
  for (unsigned seed = 0; seed < cases; ++seed) {
    const int regions = static_cast<int>(seed % 2);
    const std::string text = Generator(seed).document(regions);
    for (const Placement& place : {Placement{}, Placement{true}, Placement{false, regions > 0 ? "r0" : ""}}) {
      const std::string added = add_region(Document(text), "new", "## New\n\n@a.md", place);
      ASSERT_EQ(Document(added).region("new").items.size(), 2U);
      ASSERT_EQ(delete_region(Document(added), "new"), text);
    }
  }
}

TEST(Regions, ItemsAreReadBackAsTheyWereArranged) {
  for (unsigned seed = 0; seed < cases; ++seed) {
    Generator generator(seed);
    const std::string text = generator.document(1);
    const Document document(text);
    const Region& region = document.region("r0");
    std::vector<Item> items = region.items;
    items.push_back(generator.item());
    std::swap(items.back(), items[generator.below(items.size())]);
    if (seed % 2 == 0) items.erase(items.begin() + static_cast<std::ptrdiff_t>(generator.below(items.size())));

    const std::string edited = set_items(document, "r0", items);
    ASSERT_EQ(ids_of(Document(edited).region("r0").items), ids_of(items)) << text << "\n=====\n" << edited;
    ASSERT_TRUE(without_bom(edited).starts_with(document.bytes(0, region.first + 1)));
    ASSERT_TRUE(edited.ends_with(document.bytes(region.last, document.lines().size())));
  }
}

TEST(Regions, MovingToTheBottomKeepsEachRegionAndIsDoneOnce) {
  for (unsigned seed = 0; seed < cases; ++seed) {
    const std::string text = Generator(seed).document(2);
    const std::string moved = move_regions_to_bottom(Document(text));
    const Document document(moved);
    ASSERT_EQ(to_json(document).dump(), to_json(Document(text)).dump());
    ASSERT_EQ(document.lines()[document.regions().front().first - 2], "---");
    ASSERT_EQ(move_regions_to_bottom(document), moved);
  }
}

}  // namespace
}  // namespace cm::regions
