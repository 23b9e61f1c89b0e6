#include "index/embeddings/model_folder.h"

#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"

namespace cm::embeddings {
namespace {

constexpr size_t fewest_tokens = 8;

Json manifest_of(const LocalModel& model) {
  return Json::object({{"name", model.name},
                       {"most_tokens", model.most_tokens},
                       {"pools_first_token", model.pools_first_token},
                       {"query_prefix", model.query_prefix},
                       {"text_prefix", model.text_prefix},
                       {"files", Json::array_of(model.files, [](const ModelFile& file) {
                          return Json::object({{"name", file.name},
                                               {"sha256", file.sha256},
                                               {"size", file.stamp.size},
                                               {"modified_ns", file.stamp.modified_ns}});
                        })}});
}

std::optional<LocalModel> read_manifest(const Path& folder) {
  const Json json = Json::try_parse(read_if_exists(folder / manifest_name).value_or("")).value_or(Json());
  LocalModel model{json["name"].text(),
                   folder,
                   static_cast<size_t>(json["most_tokens"].integer()),
                   json["pools_first_token"].boolean(),
                   json["query_prefix"].text(),
                   json["text_prefix"].text()};
  for (const auto& file : json["files"].items()) {
    model.files.push_back(
        {file["name"].text(), file["sha256"].text(), {file["size"].integer(), file["modified_ns"].integer()}});
  }
  if (model.files.empty() || model.most_tokens < fewest_tokens) return std::nullopt;
  return model;
}

void save_manifest(const LocalModel& model) {
  write_file(model.folder / manifest_name, manifest_of(model).dump(2) + "\n");
}

}  // namespace

std::string LocalModel::identity() const {
  std::string all = fmt::format("{} {} {}", most_tokens, pools_first_token, text_prefix);
  for (const auto& file : files) all += file.sha256;
  return name + "@" + hash_hex(all, 8);
}

Path models_folder(const Places& places, const Settings& settings) {
  const std::string chosen = settings.text("embeddings.folder");
  return chosen.empty() ? places.data / "models" : places.config / places.expand(chosen);
}

Path folder_of_model(const Places& places, const Settings& settings, std::string_view name) {
  const std::string flat = replace_all(name, "/", "--");
  return models_folder(places, settings) / (flat.starts_with('.') ? "_" + flat : flat);
}

void seal_model(LocalModel& model) {
  model.files.clear();
  for (const auto& entry : fs::directory_iterator(model.folder)) {
    model.files.push_back({entry.path().filename(), sha256_of_file(entry.path()), *stamp_of(entry.path())});
  }
  std::ranges::sort(model.files, {}, &ModelFile::name);
  save_manifest(model);
}

LocalModel open_model(const Path& folder, std::string_view name) {
  const std::string remedy = fmt::format("`cm models pull {}` restores it", name);
  auto model = read_manifest(folder);
  if (!model) fail("the model in {} is {}; {}", folder.string(), is_folder(folder) ? "damaged" : "missing", remedy);
  bool was_touched = false;
  for (auto& file : model->files) {
    const Path path = folder / file.name;
    const auto stamp = stamp_of(path);
    if (stamp == file.stamp) continue;
    if (!stamp) fail("the model's file {} is missing; {}", path.string(), remedy);
    if (stamp->size != file.stamp.size || sha256_of_file(path) != file.sha256) {
      fail("the model's file {} is damaged; {}", path.string(), remedy);
    }
    file.stamp = *stamp;
    was_touched = true;
  }
  // A copied model has new times. In a folder that cannot be written, it is summed up again at each start.
  if (was_touched && access(folder.c_str(), W_OK) == 0) save_manifest(*model);
  return *model;
}

Strings pulled_models(const Path& folder) {
  Strings names;
  for (const auto& entry : entries_of(folder)) {
    if (entry.path().filename().native().starts_with('.') || !entry.is_directory()) continue;
    if (const auto model = read_manifest(entry.path())) names.push_back(model->name);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace cm::embeddings
