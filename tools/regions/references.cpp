#include "tools/regions/references.h"

#include <algorithm>

#include "base/error.h"

namespace cm::regions {
namespace {

constexpr std::string_view short_prefix = "context/";

std::string title_of(const Path& file) {
  for (const auto& item : parse_items(read_file(file))) {
    if (item.type == ItemType::heading) return item.content;
  }
  return "";
}

std::vector<Item> references_to_files_in(const Path& folder, const FileSite& site) {
  std::vector<Path> files;
  const auto options = fs::directory_options::skip_permission_denied;
  for (auto walk = fs::recursive_directory_iterator(folder, options); walk != fs::end(walk); ++walk) {
    const std::string name = walk->path().filename();
    if (name.starts_with('.') || name == "node_modules") {
      walk.disable_recursion_pending();
    } else if (name.ends_with(".md") && is_file(walk->path()) && real_path(walk->path()) != real_path(site.file)) {
      files.push_back(walk->path());
    }
  }
  std::sort(files.begin(), files.end());
  std::vector<Item> items;
  items.reserve(files.size());
  for (const auto& file : files) items.push_back({ItemType::indirect_ref, site.reference_to(file), title_of(file)});
  return items;
}

std::vector<Item> references_held_by(const Path& file, const FileSite& site) {
  FileSite source = site;
  source.file = file;
  std::vector<Item> items = parse_items(read_file(file));
  std::erase_if(items, [](const Item& item) { return !item.is_reference(); });
  for (auto& item : items) {
    if (item.content.starts_with('~') || item.content.starts_with('/')) continue;
    item.content = site.reference_to(source.resolve(source.expand_short(item.content).value_or(item.content)));
  }
  return items;
}

}  // namespace

Path FileSite::resolve(std::string_view reference) const {
  return (file.parent_path() / places.expand(reference)).lexically_normal();
}

std::string FileSite::reference_to(const Path& target) const {
  return target.lexically_proximate(file.parent_path());
}

std::optional<std::string> FileSite::expand_short(std::string_view reference) const {
  if (!reference.starts_with(short_prefix) || stamp_of(resolve(reference))) return std::nullopt;
  const Path folder = checkout / settings.text("regions.context_folder");
  std::string expanded = reference_to((folder / reference.substr(short_prefix.size())).lexically_normal());
  return expanded == reference ? std::nullopt : std::optional(std::move(expanded));
}

Item with_real_path(Item item, const FileSite& site) {
  if (item.is_reference()) item.content = site.expand_short(item.content).value_or(item.content);
  return item;
}

std::vector<Item> references_from(const Path& source, const FileSite& site, std::optional<ItemType> type) {
  std::vector<Item> items = is_folder(source) ? references_to_files_in(source, site) : references_held_by(source, site);
  if (items.empty()) fail("{} holds no {}", source.string(), is_folder(source) ? "Markdown files" : "references");
  for (auto& item : items) {
    item.type = type.value_or(item.type);
    if (item.type == ItemType::direct_ref) item.detail.clear();
  }
  return items;
}

}  // namespace cm::regions
