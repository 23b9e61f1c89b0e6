// Gets a model and the runtime, and turns embeddings on and off.
#pragma once

#include <string>

#include "index/embeddings/model_folder.h"
#include "index/embeddings/runtime.h"
#include "index/embeddings/turn_vectors.h"

namespace cm::models {

// `wanted` is a folder, a name on the hub, a short name from data/embeddings/models.txt, or empty for the default.
// A sound copy from the hub is used again. A new one takes the old one's place only once it has given a vector.
embeddings::LocalModel pull_model(const index::Store& store, const std::string& wanted,
                                  const embeddings::GoOn& progress);

// Into cm's own folder, with the first of pip, micromamba, mamba and conda that succeeds.
embeddings::Runtime install_runtime(const Places& places, const embeddings::GoOn& progress);

// In the user's config.toml and in `store`. An empty value removes the setting.
void save_setting(index::Store& store, std::string_view key, const std::string& value);

}  // namespace cm::models
