// Most sentence models are BERT, and many are published only as safetensors. This writes the ONNX graph for such
// weights, from ONNX Runtime's fused operators. The weights stay in a file of their own, which the runtime maps into
// memory, so a large vocabulary costs nothing at the start.
#pragma once

#include "base/files.h"
#include "base/json.h"

namespace cm::models {

// `config` is the model's config.json.
bool is_plain_bert(const Json& config);

// Writes `network`, and weights.bin beside it. Throws if the file lacks a tensor, or is not safetensors.
void write_bert_network(const Json& config, const Path& safetensors, const Path& network);

}  // namespace cm::models
