// Summaries of what accepted writes added. An agent learns the same by opening one file, so these wait in the pool,
// where search and recall find them.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/lists.h"
#include "stages/dream/rules/extractors.h"
#include "text/cues.h"

namespace cm::rules {
namespace {

constexpr size_t most_items = 6;

struct Kind {
  std::string_view file_cue;
  std::string_view item_cue;
  index::Category category;
  std::string_view key;
  std::string_view wording;
  double confidence = 0;
};

constexpr std::array<Kind, 5> kinds{{
    {"style_file", "style_item", index::Category::design, "design tokens", "Design tokens in", 0.55},
    {"theme_file", "theme_item", index::Category::design, "design tokens", "Design tokens in", 0.55},
    {"route_file", "route_item", index::Category::api, "routes", "Routes in", 0.45},
    {"settings_file", "settings_item", index::Category::config, "settings", "Settings in", 0.45},
    {"manifest_file", "manifest_item", index::Category::tools, "dependencies", "Dependencies added to", 0.42},
}};

struct Item {
  std::string name;
  std::string value;
};

struct Summary {
  const Kind* kind = nullptr;
  std::string file;
  std::vector<Item> items;
  const index::Turn* last_write = nullptr;
};

std::vector<Item> items_in(const Kind& kind, std::string_view text) {
  std::vector<Item> items;
  if (kind.category == index::Category::api && !contains(text, "/")) return items;
  for (const auto line : split_lines(text)) {
    auto match = text::find_cue(kind.item_cue, line);
    if (!match || line.ends_with("…")) continue;
    std::erase(match->groups, std::string_view());
    if (match->groups.empty()) continue;
    Item item{std::string(match->groups.front()), match->groups.size() > 1 ? one_line(match->groups[1]) : ""};
    if (kind.category == index::Category::tools && text::has_cue("not_a_dependency", item.name)) continue;
    if (kind.category == index::Category::api) {
      for (char& letter : item.name) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
      item = {item.name + " " + item.value};
    }
    items.push_back(std::move(item));
  }
  return items;
}

// A later value replaces an earlier one, except within one write: a dark theme follows the main one.
void merge_items(Summary& summary, std::vector<Item> items) {
  Strings written;
  for (auto& item : items) {
    if (contains(written, item.name)) continue;
    written.push_back(item.name);
    const auto known = std::ranges::find(summary.items, item.name, &Item::name);
    if (known == summary.items.end()) {
      summary.items.push_back(std::move(item));
    } else {
      known->value = std::move(item.value);
    }
  }
}

std::string value_of(const Summary& summary) {
  Strings shown;
  for (const auto& [name, value] : first_few(summary.items, most_items)) {
    shown.push_back(value.empty() ? fmt::format("`{}`", name) : fmt::format("`{}: {}`", name, value));
  }
  const size_t more = summary.items.size() - shown.size();
  return fmt::format("{} `{}`: {}{}.", summary.kind->wording, summary.file, join(shown, ", "),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

}  // namespace

Candidates extract_structure(const index::Source& source, std::span<const index::Turn> turns) {
  std::vector<Summary> summaries;
  for (const auto& turn : turns) {
    if (turn.kind != index::TurnKind::write || turn.outcome != index::Outcome::ok || turn.detail.empty()) continue;
    const std::string file = project_file(source, turn.text);
    if (file.empty() || text::has_cue("unimportant_file", file)) continue;
    for (const Kind& kind : kinds) {
      auto items = text::has_cue(kind.file_cue, file) ? items_in(kind, turn.detail) : std::vector<Item>();
      if (items.empty()) continue;
      auto summary =
          std::ranges::find_if(summaries, [&](const auto& each) { return each.kind == &kind && each.file == file; });
      if (summary == summaries.end()) summary = summaries.insert(summary, {&kind, file});
      merge_items(*summary, std::move(items));
      summary->last_write = &turn;
    }
  }
  Candidates candidates;
  for (const auto& summary : summaries) {
    const index::Turn& write = *summary.last_write;
    candidates.push_back({.category = summary.kind->category,
                          .key = std::string(summary.kind->key),
                          .value = value_of(summary),
                          .evidence = index::evidence_from(source, write, write.text, write.origin, index::Grade::guess,
                                                           summary.kind->confidence)});
  }
  return candidates;
}

}  // namespace cm::rules
