#include "tools/regions/operations.h"

#include <algorithm>
#include <map>

#include "agents/agent.h"
#include "base/error.h"
#include "base/resources.h"
#include "index/runs.h"
#include "text/decoding.h"
#include "tools/regions/from_json.h"
#include "tools/regions/region_edits.h"

namespace cm::regions {
namespace {

using Items = std::vector<Item>;

struct Edit {
  const Document& document;
  const Json& operation;
  const FileSite& site;

  std::string name() const { return operation["region"].text(); }
  const Items& items() const { return document.region(name()).items; }
};

std::string with_real_paths(std::string_view markdown, const FileSite& site) {
  const auto views = split_lines(without_bom(markdown));
  Strings lines(views.begin(), views.end());
  for (const auto& item : parse_items(views, 0, views.size())) {
    const auto real = item.is_reference() ? site.expand_short(item.content) : std::nullopt;
    if (real) lines[item.first] = replace_all(lines[item.first], item.content, *real);
  }
  return lines.empty() ? "" : join(lines, "\n") + "\n";
}

std::string body_of(const Edit& edit) {
  const std::string wanted = edit.operation["template"].text();
  if (wanted.empty()) return with_real_paths(edit.operation["text"].text(), edit.site);
  Strings names;
  for (const auto& [name, markdown] : region_templates(edit.site.places)) {
    if (name == wanted) return with_real_paths(markdown, edit.site);
    names.push_back(name);
  }
  fail("there is no template \"{}\"; there are {}", wanted, join(names, ", "));
}

Items::difference_type index_of(const Edit& edit, const std::string& address) {
  const Strings addresses = addresses_of(edit.items());
  const auto found = std::find(addresses.begin(), addresses.end(), address);
  if (found == addresses.end()) fail("region \"{}\" has no item \"{}\"", edit.name(), address);
  return found - addresses.begin();
}

// Where an item goes among `others`: at "position", counted from 1, or else last.
Items::const_iterator place_among(const Items& others, const Json& position) {
  if (position.is_null()) return others.end();
  if (position.integer() < 1 || position.integer() > std::ssize(others) + 1)
    fail("the position must be from 1 to {}, not {}", others.size() + 1, position.dump());
  return others.begin() + position.integer() - 1;
}

std::string add_item(const Edit& edit) {
  Items items = edit.items();
  items.insert(place_among(items, edit.operation["position"]),
               with_real_path(item_from_json(edit.operation["fields"]), edit.site));
  return set_items(edit.document, edit.name(), items);
}

std::string update_item(const Edit& edit) {
  Items items = edit.items();
  Item& item = *(items.begin() + index_of(edit, edit.operation["item"].text()));
  Json fields = to_json(item);
  if (item.is_reference()) fields.erase("path").set("content", item.content);
  for (const auto& [key, value] : edit.operation["fields"].fields()) fields.set(key, value);
  Item updated = with_real_path(item_from_json(fields), edit.site);
  updated.first = item.first;
  updated.end = item.end;
  item = std::move(updated);
  return set_items(edit.document, edit.name(), items);
}

std::string delete_item(const Edit& edit) {
  Items items = edit.items();
  items.erase(items.begin() + index_of(edit, edit.operation["item"].text()));
  return set_items(edit.document, edit.name(), items);
}

std::string move_item(const Edit& edit) {
  Items items = edit.items();
  const auto from = items.begin() + index_of(edit, edit.operation["item"].text());
  const Item moved = std::move(*from);
  items.erase(from);
  const std::string target = edit.operation["into"].text(edit.name());
  if (target == edit.name()) {
    items.insert(place_among(items, edit.operation["position"]), moved);
    return set_items(edit.document, target, items);
  }
  const std::string without = set_items(edit.document, edit.name(), items);
  const Document rest(without);
  Items others = rest.region(target).items;
  others.insert(place_among(others, edit.operation["position"]), lifted(edit.document, moved));
  return set_items(rest, target, others);
}

std::string import_references(const Edit& edit) {
  const std::string text = with_region(edit.document, edit.name());
  const Document document(text);
  Items items = document.region(edit.name()).items;
  const auto type = from_name<ItemType>(edit.operation["type"].text());
  if (type && !Item{*type}.is_reference()) fail("references are imported as direct-ref or indirect-ref");
  for (const auto& item : references_from(edit.operation["from"].text(), edit.site, type)) {
    const auto leads_there = [&](const Item& other) {
      return other.is_reference() && edit.site.resolve(other.content) == edit.site.resolve(item.content);
    };
    if (std::none_of(items.begin(), items.end(), leads_there)) items.push_back(item);
  }
  return set_items(document, edit.name(), items);
}

const std::map<std::string, std::string (*)(const Edit&)>& actions() {
  static const std::map<std::string, std::string (*)(const Edit&)> table{
      {"add",
       [](const Edit& edit) {
         const Placement place{edit.operation["at"].text() == "start", edit.operation["after"].text()};
         return add_region(edit.document, edit.name(), body_of(edit), place);
       }},
      {"replace", [](const Edit& edit) { return replace_region(edit.document, edit.name(), body_of(edit)); }},
      {"rename",
       [](const Edit& edit) { return rename_region(edit.document, edit.name(), edit.operation["name"].text()); }},
      {"delete", [](const Edit& edit) { return delete_region(edit.document, edit.name()); }},
      {"move-to-bottom", [](const Edit& edit) { return move_regions_to_bottom(edit.document); }},
      {"add-item", add_item},
      {"update-item", update_item},
      {"delete-item", delete_item},
      {"move-item", move_item},
      {"import", [](const Edit& edit) { return import_regions(edit.document, edit.operation["data"], edit.site); }},
      {"match", [](const Edit& edit) { return match_regions(edit.document, edit.operation["data"], edit.site); }},
      {"import-refs", import_references},
  };
  return table;
}

}  // namespace

Path main_instruction_file(const Path& checkout) {
  const Strings& names = agents::lead_agent().writing.main_files;
  for (const auto& name : names) {
    if (is_file(checkout / name)) return checkout / name;
  }
  return checkout / names.front();
}

void require_sound_markers(const Document& document, const Path& file) {
  text::require_editable_text(file, document.text());
  if (document.problems().empty()) return;
  fail("{}:{}: {}", file.string(), document.problems().front().line, document.problems().front().message);
}

std::string apply_operation(std::string_view text, const Json& operation, const FileSite& site) {
  const Document document(text);
  require_sound_markers(document, site.file);
  const auto action = actions().find(operation["action"].text());
  if (action == actions().end()) fail("there is no operation {}", operation["action"].dump());
  try {
    return action->second({document, operation, site});
  } catch (const Error& error) {
    fail("{}: {}", site.file.string(), error.what());
  }
}

bool save_edit(index::Store& store, const Path& file, const std::optional<std::string>& before,
               const std::string& after) {
  if (before == after) return read_if_exists(file) == before;
  index::Transaction transaction(store.db());
  index::log_file_change(store.db(), {real_path(file), before, after});
  if (!swap_file(file, before, after)) return false;
  transaction.commit();
  return true;
}

std::map<std::string, std::string> region_templates(const Places& places) {
  constexpr std::string_view folder = "data/templates/";
  std::map<std::string, std::string> templates;
  for (const auto& resource : resources_in(folder)) templates[Path(resource.name).stem()] = resource.content;
  for (const auto& entry : entries_of(places.config / folder)) {
    if (entry.path().extension() == ".md") templates[entry.path().stem()] = read_file(entry.path());
  }
  return templates;
}

}  // namespace cm::regions
