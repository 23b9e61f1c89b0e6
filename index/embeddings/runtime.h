// Finds ONNX Runtime and loads it, once a process and only when a model has to run.
#pragma once

#include <optional>
#include <string>

#include "index/embeddings/onnx_abi.h"
#include "index/store.h"

namespace cm::embeddings {

struct Runtime {
  Path library;
  std::string release;
  const void* table = nullptr;

  template <typename Signature>
  Signature* operator[](onnx::Slot<Signature> slot) const {
    return static_cast<Signature* const*>(table)[slot.place];
  }
};

// Where `cm models runtime` installs it.
Path own_runtime_folder(const Places& places);

// `place` is the library, its folder, or a prefix that conda, pip or a release archive filled.
std::optional<Path> runtime_library_in(const Path& place);

// Throws if that is not a usable ONNX Runtime.
Runtime open_runtime(const Path& library);

// From the setting embeddings.runtime, or else the first usable one of those that data/embeddings/runtime_places.txt
// lists. Throws, saying how to get one.
const Runtime& load_runtime(const Places& places, const Settings& settings);

}  // namespace cm::embeddings
