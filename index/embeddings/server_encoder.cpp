// An OpenAI-compatible /v1/embeddings.
#include <re2/re2.h>

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/http.h"
#include "base/lists.h"
#include "base/process.h"
#include "base/unicode.h"
#include "index/embeddings/encoder.h"

namespace cm::embeddings {
namespace {

constexpr size_t texts_a_request = 64;
// Servers refuse a text that is too long for their model, and small models take 512 tokens.
constexpr size_t most_bytes = 1000;

std::string endpoint_of(std::string url) {
  while (url.ends_with('/')) url.pop_back();
  if (url.ends_with("/embeddings")) return url;
  const bool has_path = std::ranges::count(url, '/') > 2;
  return url + (has_path ? "/embeddings" : "/v1/embeddings");
}

class ServerEncoder : public Encoder {
 public:
  explicit ServerEncoder(const Settings& settings)
      : url_(endpoint_of(settings.text("embeddings.url"))),
        model_(settings.text("embeddings.model")),
        key_command_(settings.text("embeddings.key_command")),
        timeout_(settings.integer("embeddings.timeout_seconds") * one_second) {}

  std::string identity() const override { return model_ + "@" + url_; }

  bool is_remote() const override {
    return !RE2::PartialMatch(url_, R"(^https?://(localhost|127\.\d+\.\d+\.\d+|\[::1\])(:\d+)?/)");
  }

  std::vector<Vector> encode(std::span<const std::string> texts, Role /*role*/) override {
    std::vector<Vector> vectors;
    while (!texts.empty()) {
      const auto batch = first_few(texts, texts_a_request);
      for (auto& vector : vectors_in(ask(batch), batch.size())) vectors.push_back(std::move(vector));
      texts = texts.subspan(batch.size());
    }
    return vectors;
  }

 private:
  const std::string& key() {
    if (!key_) key_ = find_secret(key_command_, "embeddings.key_command", "OPENAI_API_KEY");
    return *key_;
  }

  Json ask(std::span<const std::string> texts) {
    Strings headers{"Content-Type: application/json"};
    if (!key().empty()) headers.push_back("Authorization: Bearer " + key());
    const Json input = Json::array_of(
        texts, [](const std::string& text) { return Json(trim(text).empty() ? "-" : shorten(text, most_bytes)); });
    const HttpResponse response =
        http_post(url_, headers, Json::object({{"model", model_}, {"input", input}}).dump(), timeout_);
    if (!response.error.empty()) fail("{} did not answer: {}", url_, response.error);
    Json reply = Json::try_parse(response.body).value_or(Json());
    if (response.status == 200) return reply;
    std::string message = one_line(reply["error"]["message"].text(reply["error"].text(response.body)));
    if (!key().empty()) message = replace_all(message, key(), "[key]");
    fail("{} answered with HTTP {}: {}", url_, response.status, shorten(message, 200));
  }

  std::vector<Vector> vectors_in(const Json& reply, size_t count) {
    const auto refuse = [&] { fail("{} did not answer with one vector, of one size, for each text", url_); };
    const std::vector<Json> rows = reply["data"].items();
    if (rows.size() != count) refuse();
    std::vector<Vector> vectors(count);
    for (size_t at = 0; at < count; ++at) {
      const auto index = static_cast<size_t>(rows[at]["index"].integer(static_cast<std::int64_t>(at)));
      Vector numbers;
      for (const auto& number : rows[at]["embedding"].items()) {
        if (!number.is_number()) refuse();
        numbers.push_back(static_cast<float>(number.number()));
      }
      if (width_ == 0) width_ = numbers.size();
      if (index >= count || !vectors[index].empty() || numbers.empty() || numbers.size() != width_) refuse();
      vectors[index] = mean_direction(numbers, width_);
    }
    return vectors;
  }

  std::string url_;
  std::string model_;
  std::string key_command_;
  Time timeout_;
  std::optional<std::string> key_;
  size_t width_ = 0;
};

}  // namespace

std::unique_ptr<Encoder> server_encoder(const Settings& settings) {
  return std::make_unique<ServerEncoder>(settings);
}

}  // namespace cm::embeddings
