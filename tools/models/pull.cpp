#include "tools/models/pull.h"

#include <re2/re2.h>

#include <algorithm>
#include <functional>

#include "base/error.h"
#include "base/process.h"
#include "base/resources.h"
#include "base/unicode.h"
#include "index/embeddings/encoder.h"
#include "index/record_json.h"
#include "text/phrases.h"
#include "tools/models/hub.h"

namespace cm::models {
namespace {

constexpr std::int64_t usual_most_tokens = 256;
constexpr std::int64_t longest_text = 512;
constexpr Time installer_timeout = 20 * one_minute;

// A file of the model, by its path in the repository; nothing if it has none.
using ModelSource = std::function<std::optional<Path>(const std::string&)>;

Json json_in(const ModelSource& source, const std::string& name) {
  const auto file = source(name);
  return file ? Json::parse(read_file(*file), file->string()) : Json();
}

// What sentence-transformers does around the network.
void read_recipe(const ModelSource& source, const Json& config, embeddings::LocalModel& model) {
  for (const auto& module : json_in(source, "modules.json").items()) {
    const std::string type = module["type"].text();
    if (!type.ends_with("Transformer") && !type.ends_with("Pooling") && !type.ends_with("Normalize")) {
      fail("{} has a step that cm cannot run: {}", model.name, type);
    }
  }
  const Json pooling = json_in(source, "1_Pooling/config.json");
  const std::string mode = pooling["pooling_mode"].text(pooling["pooling_mode_cls_token"].boolean()         ? "cls"
                                                        : pooling["pooling_mode_mean_tokens"].boolean(true) ? "mean"
                                                                                                            : "");
  if (mode != "cls" && mode != "mean") fail("{} pools its tokens in a way that cm cannot", model.name);
  model.pools_first_token = mode == "cls";
  model.most_tokens = static_cast<size_t>(
      std::min({json_in(source, "sentence_bert_config.json")["max_seq_length"].integer(usual_most_tokens),
                config["max_position_embeddings"].integer(longest_text), longest_text}));
  const Json prompts = json_in(source, "config_sentence_transformers.json")["prompts"];
  model.query_prefix = prompts["query"].text();
  model.text_prefix = prompts["document"].text(prompts["passage"].text());
}

void copy_in(const Path& from, const Path& to) {
  fs::copy_file(from, to);
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
}

void assemble(const ModelSource& source, embeddings::LocalModel& model) {
  const auto tokenizer = source("tokenizer.json");
  if (!tokenizer) fail("{} has no tokenizer.json", model.name);
  const Json config = json_in(source, "config.json");
  if (contains(config["architectures"].dump(), "Classification")) fail("{} is not a sentence model", model.name);
  read_recipe(source, config, model);
  fs::create_directories(model.folder);
  copy_in(*tokenizer, model.folder / embeddings::tokenizer_file_name);
  const Path network = model.folder / embeddings::network_file_name;
  for (const char* name : {"onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx"}) {
    if (const auto file = source(name)) return copy_in(*file, network);
  }
  fail("{} has no onnx/model.onnx; take a model that is published in ONNX form, or export it to that", model.name);
}

std::string hub_name(const std::string& wanted) {
  for (const auto& [name, models] : text::word_groups("data/embeddings/models.txt")) {
    if ((wanted.empty() || wanted == name) && !models.empty()) return models.front();
  }
  if (!RE2::FullMatch(wanted, R"(\w[\w.-]*/\w[\w.-]*)")) {
    fail("\"{}\" is not a folder, OWNER/MODEL on the Hugging Face hub, english or multilingual", wanted);
  }
  return wanted;
}

void prove(const index::Store& store, const embeddings::LocalModel& model) {
  const Strings texts{"A first text.", "And a second, which is longer."};
  embeddings::local_encoder(store.places, store.settings, model)->encode(texts, embeddings::Role::text);
}

std::optional<embeddings::LocalModel> sound_copy(const index::Store& store, const Path& folder,
                                                 const std::string& name) {
  try {
    embeddings::LocalModel model = embeddings::open_model(folder, name);
    prove(store, model);
    return model;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

embeddings::LocalModel pull_model(const index::Store& store, const std::string& wanted,
                                  const embeddings::GoOn& progress) {
  const Path given = wanted.empty() ? Path() : store.places.resolve(wanted);
  // A folder that merely has a short name's name is not a model.
  const bool is_local = is_folder(given) && (contains(wanted, "/") || is_file(given / embeddings::tokenizer_file_name));
  const std::string name = is_local ? given.string() : hub_name(wanted);
  const Path target = embeddings::folder_of_model(store.places, store.settings, name);
  make_private_folder(store.places.data);
  fs::create_directories(target.parent_path());
  const FileLock lock = FileLock::wait_for(target.parent_path() / ".lock");
  if (const auto model = is_local ? std::nullopt : sound_copy(store, target, name)) return *model;

  const bool is_users_folder = !store.settings.text("embeddings.folder").empty();
  if (is_users_folder && fs::exists(target) && !is_file(target / embeddings::manifest_name))
    fail("{} is in the way, and is no model that cm pulled", target.string());
  const ScratchFolder scratch(target.parent_path() / ".partial");
  const auto hub = is_local ? std::nullopt : std::optional(HubModel(name, scratch / "fetched", progress));
  embeddings::LocalModel model{.name = name, .folder = scratch / "model"};
  assemble(
      [&](const std::string& file) -> std::optional<Path> {
        if (hub ? !hub->has(file) : !is_file(given / file)) return std::nullopt;
        return hub ? hub->fetch(file) : given / file;
      },
      model);
  embeddings::seal_model(model);
  prove(store, model);
  fs::remove_all(target);
  fs::rename(model.folder, target);
  return embeddings::open_model(target, name);
}

embeddings::Runtime install_runtime(const Places& places, const embeddings::GoOn& progress) {
  const Path folder = embeddings::own_runtime_folder(places);
  make_private_folder(places.data);
  Strings failures;
  for (const auto& line : list_resource("data/embeddings/installers.txt")) {
    Strings command;
    for (const auto word : split(line, ' ')) command.push_back(replace_all(word, "FOLDER", folder.native()));
    if (!find_program(command.front())) continue;
    progress("Installing ONNX Runtime: " + join(command, " "));
    fs::remove_all(folder);
    // Not in the user's project, from which `python3 -m` would import.
    const ProcessResult result =
        run_process({.arguments = command, .folder = places.data, .timeout = installer_timeout});
    if (const auto library = embeddings::runtime_library_in(folder); result.ok() && library)
      return embeddings::open_runtime(*library);
    const auto errors = split_lines(trim(result.errors));
    failures.push_back(command.front() + ": " + shorten(errors.empty() ? "it left no library" : errors.back(), 200));
    fs::remove_all(folder);
  }
  fail(
      "cannot install ONNX Runtime ({}). Install it as your system does (onnxruntime-cpp on conda-forge, onnxruntime "
      "in "
      "Homebrew, or a release from onnxruntime.ai), then run `cm models runtime FOLDER`",
      failures.empty() ? "there is neither pip nor conda" : join(failures, "; "));
}

void save_setting(index::Store& store, std::string_view key, const std::string& value) {
  if (store.settings.text(key) == value) return;
  const Path file = store.places.config_file();
  save_setting(file, setting_spec(key), index::text_or_null(value));
  store.settings.override_with(key, value);
}

}  // namespace cm::models
