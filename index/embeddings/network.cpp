#include "index/embeddings/network.h"

#include <algorithm>
#include <memory>
#include <numeric>

#include "base/error.h"
#include "base/unicode.h"

namespace cm::embeddings {
namespace {

// Enough rows for matrix products to run at full speed, and few enough to stay in the processor's cache.
constexpr size_t batch_tokens = 768;

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

void check_status(const Runtime& runtime, OrtStatus* status, const Path& file) {
  if (status == nullptr) return;
  const Owned<OrtStatus> owned(status, runtime[onnx::release_status]);
  fail("ONNX Runtime {} cannot run {}: {}", runtime.release, file.string(),
       shorten(one_line(runtime[onnx::get_error_message](status)), 300));
}

// Kept until the process ends.
struct Shared {
  OrtEnv* environment = nullptr;
  OrtMemoryInfo* memory = nullptr;
  OrtAllocator* allocator = nullptr;
};

const Shared& shared(const Runtime& runtime, const Path& file) {
  static const Shared once = [&] {
    Shared made;
    check_status(runtime, runtime[onnx::create_env](onnx::log_fatal_only, "cm", &made.environment), file);
    check_status(runtime, runtime[onnx::disable_telemetry_events](made.environment), file);
    check_status(runtime,
                 runtime[onnx::create_cpu_memory_info](onnx::device_allocator, onnx::default_memory, &made.memory),
                 file);
    check_status(runtime, runtime[onnx::get_allocator_with_default_options](&made.allocator), file);
    return made;
  }();
  return once;
}

std::vector<std::int64_t> input_values(const std::string& input, std::span<const Tokens> texts,
                                       std::span<const size_t> batch, size_t length) {
  const bool wants_ids = input == "input_ids";
  const bool wants_mask = input == "attention_mask";
  std::vector<std::int64_t> values(batch.size() * length);
  for (size_t row = 0; row < batch.size(); ++row) {
    const Tokens& text = texts[batch[row]];
    for (size_t at = 0; at < text.ids.size(); ++at) {
      values[row * length + at] = wants_ids ? text.ids[at] : wants_mask || at >= text.second_from ? 1 : 0;
    }
  }
  return values;
}

}  // namespace

Network::Network(const Runtime& runtime, const Path& file) : runtime_(runtime), file_(file) {
  const Shared& common = shared(runtime, file);
  OrtSessionOptions* settings = nullptr;
  check(runtime[onnx::create_session_options](&settings));
  const Owned<OrtSessionOptions> owned_settings(settings, runtime[onnx::release_session_options]);
  check(runtime[onnx::set_session_graph_optimization_level](settings, onnx::all_optimisation));
  // Every batch has another shape, and a plan would be kept for each.
  check(runtime[onnx::disable_mem_pattern](settings));
  // Threads that spin while they wait would take the processor from the user's own work.
  check(runtime[onnx::add_session_config_entry](settings, "session.intra_op.allow_spinning", "0"));
  OrtSession* session = nullptr;
  check(runtime[onnx::create_session](common.environment, file.c_str(), settings, &session));
  Owned<OrtSession> owned_session(session, runtime[onnx::release_session]);

  const auto name_of = [&](auto slot, size_t index) {
    char* name = nullptr;
    check(runtime[slot](session, index, common.allocator, &name));
    std::string copy = name;
    check(runtime[onnx::allocator_free](common.allocator, name));
    return copy;
  };
  size_t count = 0;
  check(runtime[onnx::session_get_input_count](session, &count));
  for (size_t index = 0; index < count; ++index) {
    inputs_.push_back(name_of(onnx::session_get_input_name, index));
    if (!contains({"input_ids", "attention_mask", "token_type_ids"}, inputs_.back())) {
      fail("{} is not a sentence model: it takes an input called {}", file.string(), inputs_.back());
    }
  }
  output_ = name_of(onnx::session_get_output_name, 0);
  session_ = owned_session.release();
}

Network::~Network() {
  runtime_[onnx::release_session](session_);
}

void Network::check(OrtStatus* status) const {
  check_status(runtime_, status, file_);
}

void Network::run(std::span<const Tokens> texts, const Take& take) const {
  std::vector<size_t> order(texts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t index) { return texts[index].ids.size(); });
  for (std::span<const size_t> rest = order; !rest.empty();) {
    const size_t count = std::clamp<size_t>(batch_tokens / texts[rest.front()].ids.size(), 1, rest.size());
    run_batch(texts, rest.first(count), take);
    rest = rest.subspan(count);
  }
}

void Network::run_batch(std::span<const Tokens> texts, std::span<const size_t> batch, const Take& take) const {
  const size_t length = texts[batch.front()].ids.size();
  const std::vector<std::int64_t> shape{std::ssize(batch), static_cast<std::int64_t>(length)};
  std::vector<std::vector<std::int64_t>> values;
  std::vector<Owned<OrtValue>> owned;
  std::vector<const OrtValue*> tensors;
  std::vector<const char*> names;
  for (const auto& input : inputs_) {
    auto& own = values.emplace_back(input_values(input, texts, batch, length));
    OrtValue* tensor = nullptr;
    check(runtime_[onnx::create_tensor_with_data_as_ort_value](shared(runtime_, file_).memory, own.data(),
                                                               own.size() * sizeof(std::int64_t), shape.data(),
                                                               shape.size(), onnx::int64_type, &tensor));
    owned.emplace_back(tensor, runtime_[onnx::release_value]);
    tensors.push_back(tensor);
    names.push_back(input.c_str());
  }
  OrtValue* output = nullptr;
  const char* output_name = output_.c_str();
  check(runtime_[onnx::run](session_, nullptr, names.data(), tensors.data(), names.size(), &output_name, 1, &output));
  owned.emplace_back(output, runtime_[onnx::release_value]);

  OrtTensorTypeAndShapeInfo* info = nullptr;
  check(runtime_[onnx::get_tensor_type_and_shape](output, &info));
  const Owned<OrtTensorTypeAndShapeInfo> owned_info(info, runtime_[onnx::release_tensor_type_and_shape_info]);
  int type = 0;
  size_t rank = 0;
  check(runtime_[onnx::get_tensor_element_type](info, &type));
  check(runtime_[onnx::get_dimensions_count](info, &rank));
  std::vector<std::int64_t> sizes(rank);
  check(runtime_[onnx::get_dimensions](info, sizes.data(), rank));
  const bool by_token = rank == 3 && sizes[1] == shape[1];
  if (type != onnx::float_type || (rank != 2 && !by_token) || sizes[0] != shape[0]) {
    fail("{} is not a sentence model: its first output is not a vector for each text or token", file_.string());
  }
  void* data = nullptr;
  check(runtime_[onnx::get_tensor_mutable_data](output, &data));
  const auto width = static_cast<size_t>(sizes.back());
  for (size_t row = 0; row < batch.size(); ++row) {
    const float* first = static_cast<const float*>(data) + row * (by_token ? length : 1) * width;
    take(batch[row], {first, (by_token ? texts[batch[row]].ids.size() : 1) * width}, width);
  }
}

}  // namespace cm::embeddings
