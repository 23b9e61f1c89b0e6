#include "tools/regions/from_json.h"

#include <algorithm>

#include "base/error.h"
#include "tools/regions/region_edits.h"

namespace cm::regions {
namespace {

using Regions = std::vector<Region>;

Regions regions_given(const Json& data) {
  Regions regions;
  for (const auto& json : data["regions"].is_array() ? data["regions"].items() : std::vector{data}) {
    if (!json["name"].is_text() || !json["items"].is_array())
      fail("expected {{\"name\": …, \"items\": […]}} or {{\"regions\": […]}}");
    Region region{json["name"].text()};
    if (std::ranges::count(regions, region.name, &Region::name) > 0) fail("region \"{}\" is given twice", region.name);
    for (const auto& fields : json["items"].items()) region.items.push_back(item_from_json(fields));
    regions.push_back(std::move(region));
  }
  return regions;
}

void require_fields_of(const Json& model, const Json& json, std::string_view what) {
  Strings known;
  for (const auto& field : model.fields()) known.push_back(field.first);
  for (const auto& field : json.fields()) {
    if (!contains(known, field.first)) fail("{} has no \"{}\", only {}", what, field.first, join(known, ", "));
  }
}

void require_known_fields(const Json& data) {
  if (!data["regions"].is_array()) fail("expected {{\"regions\": […]}}");
  require_fields_of(to_json(Document("")), data, "the file");
  for (const auto& region : data["regions"].items()) {
    require_fields_of(to_json(Region()), region, "a region");
    for (const auto& item : region["items"].items())
      require_fields_of(to_json(item_from_json(item)), item, fmt::format("an item of type {}", item["type"].text()));
  }
}

Item new_item(const Document& original, const Item& item, const FileSite& site) {
  for (const auto& region : original.regions()) {
    for (const auto& old : region.items) {
      if (old.says_the_same_as(item)) return lifted(original, old);
    }
  }
  return with_real_path(item, site);
}

// `original` is the document before any region was changed, which has the items that move between regions.
std::string with_items(const Document& document, const Region& given, const Document& original, const FileSite& site) {
  const std::vector<Item>& old_items = document.region(given.name).items;
  std::vector<Item> unused = old_items;
  std::vector<Item> items;
  for (const auto& item : given.items) {
    const auto same = std::ranges::find_if(unused, [&](const Item& old) { return old.says_the_same_as(item); });
    items.push_back(same == unused.end() ? new_item(original, item, site) : *same);
    if (same != unused.end()) unused.erase(same);
  }
  // A new item where an old one of its type has gone is an edit of that one.
  for (size_t index = 0; index < std::min(items.size(), old_items.size()); ++index) {
    Item& item = items[index];
    const Item& old = old_items[index];
    const bool is_new = item.end == 0 && item.spelling.empty();
    if (!is_new || item.type != old.type || std::ranges::count(unused, old.first, &Item::first) == 0) continue;
    item.first = old.first;
    item.end = old.end;
  }
  return set_items(document, given.name, items);
}

std::string name_before(const Regions& regions, size_t index) {
  return index == 0 ? "" : regions[index - 1].name;
}

// The region that has gone from `given` and held the same items as the one at `index`, or else stood in its place.
const Region* renamed_one(const Regions& present, const Regions& given, size_t index) {
  const Region* in_its_place = nullptr;
  for (size_t at = 0; at < present.size(); ++at) {
    const Region& old = present[at];
    if (std::ranges::count(given, old.name, &Region::name) > 0) continue;
    if (!old.items.empty() && std::ranges::equal(old.items, given[index].items, &Item::says_the_same_as)) return &old;
    if (name_before(present, at) == name_before(given, index)) in_its_place = &old;
  }
  return in_its_place;
}

// The text with the regions of `given` in their order, whatever their items.
std::string with_same_names(const Document& original, const Regions& given) {
  std::string text(original.text());
  Strings kept;
  for (size_t index = 0; index < given.size(); ++index) {
    const Document document(text);
    const std::string& name = given[index].name;
    const Region* old = document.find(name);
    if (old == nullptr) old = renamed_one(document.regions(), given, index);
    if (old == nullptr) continue;
    kept.push_back(name);
    text = rename_region(document, old->name, name);
  }
  for (const auto& region : original.regions()) {
    const Document document(text);
    if (!contains(kept, region.name) && document.find(region.name) != nullptr)
      text = delete_region(document, region.name);
  }
  text = reorder_regions(Document(text), kept);
  for (size_t index = 0; index < given.size(); ++index) {
    if (contains(kept, given[index].name)) continue;
    const Placement place{.after = name_before(given, index), .before = index == 0 && !kept.empty() ? kept[0] : ""};
    text = add_region(Document(text), given[index].name, "", place);
  }
  return text;
}

}  // namespace

std::string import_regions(const Document& document, const Json& data, const FileSite& site) {
  std::string text(document.text());
  for (const auto& region : regions_given(data)) {
    text = with_region(Document(text), region.name);
    text = with_items(Document(text), region, document, site);
  }
  return text;
}

std::string match_regions(const Document& document, const Json& data, const FileSite& site) {
  require_known_fields(data);
  const Regions given = regions_given(data);
  std::string text = with_same_names(document, given);
  for (const auto& region : given) text = with_items(Document(text), region, document, site);
  return text;
}

}  // namespace cm::regions
