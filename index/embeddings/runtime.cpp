#include "index/embeddings/runtime.h"

#include <dlfcn.h>
#include <glob.h>

#include <cstdlib>

#include "base/error.h"
#include "base/resources.h"

namespace cm::embeddings {
namespace {

constexpr std::string_view remedy = "`cm models runtime` installs one";

std::optional<Path> first_match(const std::string& pattern) {
  glob_t found{};
  std::optional<Path> file;
  if (glob(pattern.c_str(), 0, nullptr, &found) == 0 && is_file(found.gl_pathv[0])) file = found.gl_pathv[0];
  globfree(&found);
  return file;
}

std::string as_pattern(const Path& path) {
  std::string pattern;
  for (const char letter : path.native()) {
    if (contains("*?[\\", {&letter, 1})) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

void* open_library(const Path& library) {
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
#ifdef LM_ID_NEWLM
  // conda-forge's build needs a newer libstdc++ than cm has loaded. In a namespace of its own it gets the one beside
  // it.
  if (handle == nullptr && library.is_absolute()) handle = dlmopen(LM_ID_NEWLM, library.c_str(), RTLD_LAZY);
#endif
  return handle;
}

std::vector<Path> usual_libraries(const Places& places) {
  std::vector<Path> candidates{own_runtime_folder(places)};
  for (const auto& line : list_resource("data/embeddings/runtime_places.txt")) {
    const std::string value = line.starts_with('$') ? environment(line.c_str() + 1).value_or("") : line;
    for (const auto place : split(value, ':')) candidates.push_back(places.expand(place));
  }
  std::vector<Path> libraries;
  for (const auto& place : candidates) {
    // A relative place would load code from whatever repository cm runs in.
    if (const auto library = place.is_absolute() ? runtime_library_in(place) : std::nullopt) {
      libraries.push_back(*library);
    }
  }
  return libraries;
}

Runtime find_runtime(const Places& places, const Settings& settings) {
  if (const std::string chosen = settings.text("embeddings.runtime"); !chosen.empty()) {
    const auto library = runtime_library_in(places.config / places.expand(chosen));
    if (!library) fail("there is no ONNX Runtime at {} (embeddings.runtime); {}", chosen, remedy);
    return open_runtime(*library);
  }
  std::string first_failure;
  for (const auto& library : usual_libraries(places)) {
    try {
      return open_runtime(library);
    } catch (const Error& error) {
      if (first_failure.empty()) first_failure = error.what();
    }
  }
  if (!first_failure.empty()) throw Error(first_failure);
  fail("ONNX Runtime is not installed; {}", remedy);
}

}  // namespace

Path own_runtime_folder(const Places& places) {
  return places.data / "runtime";
}

std::optional<Path> runtime_library_in(const Path& place) {
  if (is_file(place)) return place;
  for (const char* folder : {"", "/lib", "/lib64", "/lib/*-linux-gnu", "/onnxruntime/capi",
                             "/lib/python3*/site-packages/onnxruntime/capi"}) {
    for (const char* name : {"/libonnxruntime.so*", "/libonnxruntime.*dylib"}) {
      if (auto library = first_match(as_pattern(place) + folder + name)) return library;
    }
  }
  return std::nullopt;
}

Runtime open_runtime(const Path& library) {
  // Newer releases report their use to Microsoft unless this is set.
  setenv("ORT_DISABLE_TELEMETRY", "1", 1);
  void* handle = open_library(library);
  if (handle == nullptr) fail("cannot load ONNX Runtime: {}; {}", dlerror(), remedy);
  const auto api_base = reinterpret_cast<const onnx::ApiBase* (*)()>(dlsym(handle, "OrtGetApiBase"));
  if (api_base == nullptr) fail("{} is not ONNX Runtime; {}", library.string(), remedy);
  Runtime runtime{library, api_base()->release(), api_base()->table(onnx::api_version)};
  if (runtime.table == nullptr) {
    fail("{} is ONNX Runtime {}, and cm needs 1.{} or later; {}", library.string(), runtime.release, onnx::api_version,
         remedy);
  }
  return runtime;
}

const Runtime& load_runtime(const Places& places, const Settings& settings) {
  static const Runtime runtime = find_runtime(places, settings);
  return runtime;
}

}  // namespace cm::embeddings
