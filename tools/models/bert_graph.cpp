#include "tools/models/bert_graph.h"

#include <cstdint>
#include <fstream>

#include "base/error.h"
#include "base/strings.h"
#include "index/embeddings/onnx_abi.h"

namespace cm::models {
namespace {

constexpr std::string_view weights_name = "weights.bin";
constexpr std::string_view fused_domain = "com.microsoft";
constexpr std::uint64_t largest_header = 100'000'000;
constexpr int int32_type = 6;

// Protocol Buffers' wire format. The field numbers below are those of onnx.proto.
std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7U) bytes += static_cast<char>(value | 0x80U);
  return bytes + static_cast<char>(value);
}

std::string whole(std::uint64_t field, std::int64_t value) {
  return varint(field << 3U) + varint(static_cast<std::uint64_t>(value));
}

std::string nested(std::uint64_t field, std::string_view bytes) {
  return (varint(field << 3U | 2U) + varint(bytes.size())).append(bytes);
}

std::string whole_attribute(std::string_view name, std::int64_t value) {
  return nested(5, nested(1, name) + whole(3, value) + whole(20, 2));
}

std::string real_attribute(std::string_view name, float value) {
  const std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
  return nested(5, nested(1, name) + varint(2U << 3U | 5U) + bytes + whole(20, 1));
}

std::string tensor_info(std::string_view name, int type, const Strings& axes) {
  std::string shape;
  for (const auto& axis : axes) shape += nested(1, nested(2, axis));
  return nested(1, name) + nested(2, nested(1, whole(1, type) + nested(2, shape)));
}

class BertGraph {
 public:
  BertGraph(const Json& config, Json tensors, Path file)
      : config_(config),
        tensors_(std::move(tensors)),
        file_(std::move(file)),
        epsilon_(real_attribute("epsilon", static_cast<float>(config["layer_norm_eps"].number(1e-12)))),
        prefix_(tensors_["embeddings.word_embeddings.weight"].is_null() ? "bert." : "") {}

  std::string model() {
    const std::string ids = input("input_ids");
    const std::string mask = input("attention_mask");
    std::string state =
        fused("EmbedLayerNormalization",
              {ids, input("token_type_ids"), weight("embeddings.word_embeddings.weight"),
               weight("embeddings.position_embeddings.weight"), weight("embeddings.token_type_embeddings.weight"),
               weight("embeddings.LayerNorm.weight"), weight("embeddings.LayerNorm.bias")},
              epsilon_ + nested(2, "lengths"));
    for (std::int64_t index = 0; index < config_["num_hidden_layers"].integer(); ++index) {
      state = layer(fmt::format("encoder.layer.{}.", index), state, mask);
    }
    graph_ +=
        nested(2, "bert") + nested(12, tensor_info(state, embeddings::onnx::float_type, {"text", "token", "width"}));
    return whole(1, 8) + nested(8, whole(2, 17)) + nested(8, nested(1, fused_domain) + whole(2, 1)) + nested(7, graph_);
  }

 private:
  std::string layer(const std::string& name, const std::string& state, const std::string& mask) {
    Strings inputs;
    Strings biases;
    for (const char* part : {"attention.self.query", "attention.self.key", "attention.self.value"}) {
      inputs.push_back(product(state, name + part));
      biases.push_back(weight(name + part + ".bias"));
    }
    inputs.push_back(node("Concat", biases, whole_attribute("axis", 0)));
    inputs.push_back(mask);
    const std::string heads = whole_attribute("num_heads", config_["num_attention_heads"].integer());
    const std::string attended =
        residual(fused("MultiHeadAttention", inputs, heads), state, name + "attention.output.");
    const std::string inner = fused(
        "BiasGelu", {product(attended, name + "intermediate.dense"), weight(name + "intermediate.dense.bias")}, "");
    return residual(inner, attended, name + "output.");
  }

  std::string residual(const std::string& value, const std::string& skipped, const std::string& name) {
    return fused("SkipLayerNormalization",
                 {product(value, name + "dense"), skipped, weight(name + "LayerNorm.weight"),
                  weight(name + "LayerNorm.bias"), weight(name + "dense.bias")},
                 epsilon_);
  }

  std::string product(const std::string& value, const std::string& name) {
    return fused("FusedMatMul", {value, weight(name + ".weight")}, whole_attribute("transB", 1));
  }

  std::string input(const std::string& name) {
    graph_ += nested(11, tensor_info(name, embeddings::onnx::int64_type, {"text", "token"}));
    return node("Cast", {name}, whole_attribute("to", int32_type));
  }

  std::string weight(const std::string& name) {
    const Json tensor = tensors_[prefix_ + name];
    const auto span = tensor["data_offsets"].items();
    if (tensor["dtype"].text() != "F32" || span.size() != 2) fail("{} has no 32-bit tensor {}", file_.string(), name);
    const auto where = [](std::string_view key, const std::string& value) {
      return nested(13, nested(1, key) + nested(2, value));
    };
    std::string fields;
    for (const auto& size : tensor["shape"].items()) fields += whole(1, size.integer());
    graph_ += nested(5, fields + whole(2, embeddings::onnx::float_type) + nested(8, name) +
                            where("location", std::string(weights_name)) +
                            where("offset", std::to_string(span[0].integer())) +
                            where("length", std::to_string(span[1].integer() - span[0].integer())) + whole(14, 1));
    return name;
  }

  std::string fused(std::string_view operation, const Strings& inputs, const std::string& more) {
    return node(operation, inputs, more + nested(7, fused_domain));
  }

  // Returns the name of its first output.
  std::string node(std::string_view operation, const Strings& inputs, const std::string& more) {
    std::string output = fmt::format("{}_{}", operation, ++nodes_);
    std::string fields;
    for (const auto& name : inputs) fields += nested(1, name);
    graph_ += nested(1, fields + nested(2, output) + nested(4, operation) + more);
    return output;
  }

  Json config_;
  Json tensors_;
  Path file_;
  std::string epsilon_;
  std::string prefix_;
  std::string graph_;
  int nodes_ = 0;
};

}  // namespace

bool is_plain_bert(const Json& config) {
  return config["model_type"].text() == "bert" && config["hidden_act"].text() == "gelu" &&
         config["position_embedding_type"].text("absolute") == "absolute" &&
         config["torch_dtype"].text(config["dtype"].text("float32")) == "float32";
}

void write_bert_network(const Json& config, const Path& safetensors, const Path& network) {
  std::ifstream input(safetensors, std::ios::binary);
  std::uint64_t size = 0;
  input.read(reinterpret_cast<char*>(&size), sizeof size);
  std::string header(size <= largest_header ? size : 0, ' ');
  input.read(header.data(), std::ssize(header));
  const auto tensors = Json::try_parse(header);
  if (!input || !tensors) fail("{} is not a safetensors file (Git LFS may have left a pointer)", safetensors.string());
  write_file(network, BertGraph(config, *tensors, safetensors).model());

  // Without the header, which may leave the numbers after it unaligned.
  const Path weights = network.parent_path() / weights_name;
  std::ofstream output(weights, std::ios::binary);
  output << input.rdbuf() << std::flush;
  if (!output || fs::file_size(weights) + sizeof size + size != fs::file_size(safetensors)) {
    fail("cannot write {}: is the disk full?", weights.string());
  }
}

}  // namespace cm::models
