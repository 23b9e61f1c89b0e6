#include "index/embeddings/meaning.h"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <tuple>

#include "base/error.h"
#include "base/hash.h"
#include "base/lists.h"
#include "base/resources.h"
#include "base/unicode.h"
#include "index/projects.h"

namespace cm::embeddings {
namespace {

constexpr size_t texts_a_transaction = 512;
// A server that was down may be back, and `cm mcp` and `cm serve` run for hours.
constexpr Time rest_after_failure = 10 * one_minute;
constexpr double translation_closeness = 0.6;
constexpr char32_t end_of_latin = 0x370;

// What all of a process's users of the model share.
struct Loaded {
  std::recursive_mutex mutex;
  std::shared_ptr<Encoder> encoder;
  Time rests_until = 0;
  // The gate asks about one candidate for each of its collections.
  std::tuple<std::string, Role, std::string> last_question;
  Vector last_answer;
};

Loaded& loaded() {
  // Never destroyed: the runtime's own statics may be gone by then.
  static auto* const state = new Loaded;
  return *state;
}

bool guarded(const std::function<void()>& work) {
  const std::scoped_lock lock(loaded().mutex);
  if (now() < loaded().rests_until) return false;
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    warn(fmt::format("going by words alone, without embeddings: {}", error.what()));
    loaded().rests_until = now() + rest_after_failure;
    return false;
  }
}

VectorTable kept_table(Encoder& encoder, VectorStore& store, const Strings& texts) {
  std::map<std::uint64_t, std::string> rows;
  Strings missing;
  for (const auto& text : texts) {
    const auto [row, is_new] = rows.try_emplace(hash64(text));
    if (is_new) row->second = store.text_vector(row->first).value_or("");
    if (is_new && row->second.size() <= sizeof(float)) missing.push_back(text);
  }
  for (std::span<const std::string> rest = missing; !rest.empty();) {
    const auto batch = first_few(rest, texts_a_transaction);
    const std::vector<Vector> vectors = encoder.encode(batch, Role::text);
    std::map<std::uint64_t, std::string> fresh;
    for (size_t index = 0; index < batch.size(); ++index) fresh[hash64(batch[index])] = packed(vectors[index]);
    store.save_text_vectors(fresh);
    for (auto& [hash, row] : fresh) rows[hash] = std::move(row);
    rest = rest.subspan(batch.size());
  }
  VectorTable table;
  for (const auto& text : texts) table.append_one(rows.at(hash64(text)));
  return table;
}

}  // namespace

Meaning::Meaning(std::shared_ptr<Encoder> encoder, const index::Store& store)
    : encoder_(std::move(encoder)),
      vectors_(store.places, encoder_->identity(), store.access() != index::Access::rehearse) {
  calibrate();
}

std::shared_ptr<Meaning> Meaning::open(const index::Store& store) {
  if (store.settings.text("embeddings.model").empty()) return nullptr;
  std::shared_ptr<Meaning> meaning;
  guarded([&] {
    auto chosen = chosen_encoder(store.places, store.settings);
    auto& encoder = loaded().encoder;
    if (!encoder || encoder->identity() != chosen->identity()) encoder = std::move(chosen);
    meaning.reset(new Meaning(encoder, store));
  });
  return meaning;
}

std::shared_ptr<Meaning> Meaning::open(index::Store& store, index::RowId project) {
  auto meaning = open(store);
  return meaning && meaning->encoder_->is_remote() && !index::is_enrolled(store.db(), project) ? nullptr : meaning;
}

void Meaning::calibrate() {
  Strings rules;
  Strings rewordings;
  Strings translations;
  for (const auto& line : list_resource("data/embeddings/probes.txt")) {
    const auto parts = split(line, '|');
    if (parts.size() != 3) fail("a line of data/embeddings/probes.txt lacks its three parts: {}", line);
    rules.emplace_back(trim(parts[0]));
    rewordings.emplace_back(trim(parts[1]));
    translations.emplace_back(trim(parts[2]));
  }
  const VectorTable of_rules = kept_table(*encoder_, vectors_, rules);
  // The mean cosine of a rule with its own counterpart, and with those of the others.
  const auto means_with = [&](const Strings& counterparts) {
    const VectorTable table = kept_table(*encoder_, vectors_, counterparts);
    double own = 0;
    double all = 0;
    for (size_t index = 0; index < rules.size(); ++index) {
      const auto cosines = table.cosines(unpacked(of_rules.row(index)));
      own += cosines[index];
      all = std::accumulate(cosines.begin(), cosines.end(), all);
    }
    const auto count = static_cast<double>(rules.size());
    return std::pair(own / count, (all - own) / (count * (count - 1)));
  };
  std::tie(reworded_, unrelated_) = means_with(rewordings);
  if (reworded_ - unrelated_ < 0.01) fail("{} cannot tell a rewording from an unrelated text", encoder_->identity());
  const auto [translated, foreign] = means_with(translations);
  is_multilingual_ = translated - foreign >= translation_closeness * (reworded_ - unrelated_);
}

bool Meaning::attempt(const std::function<void(Encoder&, VectorStore&)>& work) {
  return guarded([&] { work(*encoder_, vectors_); });
}

std::optional<VectorTable> Meaning::table_of(const Strings& texts) {
  std::optional<VectorTable> table;
  guarded([&] { table = kept_table(*encoder_, vectors_, texts); });
  return table;
}

std::optional<Vector> Meaning::vector_of(const std::string& text, Role role) {
  std::optional<Vector> vector;
  guarded([&] {
    auto question = std::tuple(encoder_->identity(), role, text);
    if (question != loaded().last_question) loaded().last_answer = encoder_->encode({&text, 1}, role).front();
    loaded().last_question = std::move(question);
    vector = loaded().last_answer;
  });
  return vector;
}

bool Meaning::understands(std::string_view text) const {
  size_t letters = 0;
  size_t foreign = 0;
  while (!text.empty()) {
    const char32_t letter = take_code_point(text);
    if (!is_word_character(letter)) continue;
    ++letters;
    if (letter >= end_of_latin) ++foreign;
  }
  return letters > 0 && (is_multilingual_ || foreign * 10 < letters);
}

}  // namespace cm::embeddings
