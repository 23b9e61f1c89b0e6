// A model as `cm models pull` leaves it: model.onnx, tokenizer.json, and a manifest that says how to use them.
#pragma once

#include <string>
#include <vector>

#include "index/store.h"

namespace cm::embeddings {

inline constexpr std::string_view network_file_name = "model.onnx";
inline constexpr std::string_view tokenizer_file_name = "tokenizer.json";
inline constexpr std::string_view manifest_name = "manifest.json";

struct ModelFile {
  std::string name;
  std::string sha256;
  FileStamp stamp;  // when the checksum last held
};

struct LocalModel {
  std::string name;
  Path folder;
  size_t most_tokens = 0;
  bool pools_first_token = false;  // and not the mean of all
  std::string query_prefix;
  std::string text_prefix;
  std::vector<ModelFile> files;

  // The name and a digest of all that decides the vectors.
  std::string identity() const;
};

Path models_folder(const Places& places, const Settings& settings);
Path folder_of_model(const Places& places, const Settings& settings, std::string_view name);

// Sums up every file in the model's folder, and writes the manifest.
void seal_model(LocalModel& model);

// Throws, with the remedy, if it is missing or a file has changed. Reads only files whose size or time is not as it
// was.
LocalModel open_model(const Path& folder, std::string_view name);

// The names in the manifests under `folder`, in order.
Strings pulled_models(const Path& folder);

}  // namespace cm::embeddings
