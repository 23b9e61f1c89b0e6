#include "stages/embeddings/health.h"

#include "base/error.h"
#include "index/embeddings/encoder.h"
#include "index/embeddings/runtime.h"

namespace cm {

Diagnosis embeddings_health(const Store& store) {
  const std::string check = "embeddings";
  const std::string model = store.settings.text("embeddings.model");
  const std::string url = store.settings.text("embeddings.url");
  if (model.empty()) {
    return {check, Health::note, "off, so the gate and search go by words alone",
            "cm models pull (it also installs ONNX Runtime, with pip or conda, if there is none)"};
  }
  if (!url.empty()) return {check, Health::ok, fmt::format("{} at {}", model, url)};
  std::string fix = "cm models runtime";
  try {
    const Runtime& runtime = load_runtime(store.places, store.settings);
    fix = "cm models pull " + model;
    chosen_encoder(store.places, store.settings)->encode({&model, 1}, Role::text);
    return {check, Health::ok,
            fmt::format("{} on ONNX Runtime {} ({})", model, runtime.release, runtime.library.string())};
  } catch (const Error& error) {
    return {check, Health::problem, error.what(), fix};
  }
}

}  // namespace cm
