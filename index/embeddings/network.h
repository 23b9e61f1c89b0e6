// One ONNX model that takes tokens.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "index/embeddings/runtime.h"
#include "index/embeddings/tokenizer.h"

namespace cm::embeddings {

class Network {
 public:
  // The first output for one text: `width` numbers for each of its tokens, or one such row if the model pools.
  using Take = std::function<void(size_t text, std::span<const float> rows, size_t width)>;

  Network(const Runtime& runtime, const Path& file);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  // In batches of similar length, so that little is spent on padding. `take` is called in no order.
  void run(std::span<const Tokens> texts, const Take& take) const;

 private:
  void run_batch(std::span<const Tokens> texts, std::span<const size_t> batch, const Take& take) const;
  void check(OrtStatus* status) const;

  const Runtime& runtime_;
  Path file_;
  OrtSession* session_ = nullptr;
  Strings inputs_;
  std::string output_;
};

}  // namespace cm::embeddings
