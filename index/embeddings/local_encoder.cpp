#include <future>

#include "index/embeddings/encoder.h"
#include "index/embeddings/network.h"

namespace cm::embeddings {
namespace {

class LocalEncoder : public Encoder {
 public:
  LocalEncoder(Places places, Settings settings, LocalModel model)
      : places_(std::move(places)), settings_(std::move(settings)), model_(std::move(model)) {}

  std::string identity() const override { return model_.identity(); }

  std::vector<Vector> encode(std::span<const std::string> texts, Role role) override {
    load();
    const std::string& prefix = role == Role::query ? model_.query_prefix : model_.text_prefix;
    std::vector<Tokens> tokens;
    for (const auto& text : texts) tokens.push_back(tokenizer_->encode(prefix + text, model_.most_tokens));
    std::vector<Vector> vectors(texts.size());
    network_->run(tokens, [&](size_t text, std::span<const float> rows, size_t width) {
      vectors[text] = mean_direction(model_.pools_first_token ? rows.first(width) : rows, width);
    });
    return vectors;
  }

  TokenIds tokens(const std::string& text) override {
    load();
    return tokenizer_->encode(model_.text_prefix + text, model_.most_tokens).ids;
  }

 private:
  void load() {
    if (tokenizer_) return;
    const Runtime& runtime = load_runtime(places_, settings_);
    auto tokenizer = std::async(std::launch::async,
                                [&] { return std::make_unique<Tokenizer>(model_.folder / tokenizer_file_name); });
    network_ = std::make_unique<Network>(runtime, model_.folder / network_file_name);
    tokenizer_ = tokenizer.get();
  }

  Places places_;
  Settings settings_;
  LocalModel model_;
  std::unique_ptr<Network> network_;
  std::unique_ptr<Tokenizer> tokenizer_;
};

}  // namespace

std::unique_ptr<Encoder> local_encoder(const Places& places, const Settings& settings, LocalModel model) {
  return std::make_unique<LocalEncoder>(places, settings, std::move(model));
}

std::unique_ptr<Encoder> chosen_encoder(const Places& places, const Settings& settings) {
  const std::string name = settings.text("embeddings.model");
  if (name.empty()) return nullptr;
  if (!settings.text("embeddings.url").empty()) return server_encoder(settings);
  return local_encoder(places, settings, open_model(folder_of_model(places, settings, name), name));
}

}  // namespace cm::embeddings
