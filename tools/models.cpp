#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "index/embeddings/meaning.h"
#include "index/scrub.h"
#include "stages/gate/topic_meaning.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"
#include "tools/maintain/doctor.h"
#include "tools/models/pull.h"

namespace cm::cli {
namespace {

// On a terminal one line that changes; in a log, a line for each step.
class Steps {
 public:
  embeddings::GoOn reporter() {
    return [this](std::string_view text) {
      if (isatty(STDERR_FILENO) != 0) {
        line_.show(text);
      } else if (text != last_) {
        fmt::print(stderr, "{}\n", text);
      }
      last_ = text;
      return true;
    };
  }

 private:
  ProgressLine line_;
  std::string last_;
};

Exit show(const Arguments& arguments, index::Store& store) {
  const maintain::Diagnosis health = maintain::embeddings_health(store);
  std::int64_t turns = 0;
  const auto meaning = health.health == maintain::Health::ok ? embeddings::Meaning::open(store) : nullptr;
  const bool works = meaning && meaning->attempt([&](embeddings::Encoder&, embeddings::VectorStore& vectors) {
    turns = vectors.turn_count();
  });
  const Strings pulled = embeddings::pulled_models(embeddings::models_folder(store.places, store.settings));
  if (arguments.json()) {
    print_json(Json::object({{"model", store.settings.text("embeddings.model")},
                             {"works", works},
                             {"detail", health.detail},
                             {"multilingual", works && meaning->is_multilingual()},
                             {"turns", turns},
                             {"pulled", pulled}}));
    return Exit::done;
  }
  say("Embeddings: {}", health.detail);
  if (!health.fix.empty()) say("  Run: {}", health.fix);
  if (works) say("  {}; {} embedded", meaning->is_multilingual() ? "Multilingual" : "English", count_of(turns, "turn"));
  if (!pulled.empty()) say("  Pulled: {}", join(pulled, ", "));
  return Exit::done;
}

Exit catch_up(const Arguments& arguments, index::Store& store) {
  if (is_file(store.places.store_file())) {
    ProgressLine line;
    const embeddings::TurnsEmbedded done = embeddings::embed_new_turns(store, std::nullopt, [&](std::string_view text) {
      line.show(text);
      return true;
    });
    line.show("Embedding notes");
    gate::embed_new_sections(store);
    line.clear();
    if (done.waiting_sources > 0) warn(count_of(done.waiting_sources, "source") + " left for the next dreams to embed");
  }
  return show(arguments, store);
}

void pull(index::Store& store, const std::string& wanted, bool may_install) {
  Steps steps;
  try {
    embeddings::load_runtime(store.places, store.settings);
  } catch (const Error&) {
    if (!may_install || store.settings.is_set("embeddings.runtime")) throw;
    models::install_runtime(store.places, steps.reporter());
  }
  const embeddings::LocalModel model = models::pull_model(store, wanted, steps.reporter());
  // The nightly run has none of this shell's variables, by which the runtime may have been found.
  const Path library = embeddings::load_runtime(store.places, store.settings).library;
  if (!store.settings.is_set("embeddings.runtime") &&
      !is_within(library, embeddings::own_runtime_folder(store.places))) {
    models::save_setting(store, "embeddings.runtime", library.parent_path());
  }
  models::save_setting(store, "embeddings.url", "");
  models::save_setting(store, "embeddings.model", model.name);
}

void choose_runtime(const Arguments& arguments, index::Store& store, const std::string& place) {
  const Path given = place.empty() ? Path() : store.places.resolve(place);
  const auto library = place.empty() ? std::nullopt : embeddings::runtime_library_in(given);
  if (!place.empty() && !library) fail("there is no libonnxruntime at {}", given.string());
  const embeddings::Runtime runtime =
      library ? embeddings::open_runtime(*library) : models::install_runtime(store.places, Steps().reporter());
  models::save_setting(store, "embeddings.runtime", given);
  if (!arguments.json()) return say("ONNX Runtime {}: {}", runtime.release, runtime.library.string());
  print_json(Json::object({{"release", runtime.release}, {"library", runtime.library.native()}}));
}

void use_server(index::Store& store, const std::string& url, const std::string& model) {
  Settings trial = store.settings;
  trial.override_with("embeddings.url", url);
  trial.override_with("embeddings.model", model);
  embeddings::server_encoder(trial)->encode({&model, 1}, embeddings::Role::text);
  models::save_setting(store, "embeddings.url", url);
  models::save_setting(store, "embeddings.model", model);
}

void embed(const index::Store& store) {
  const auto encoder = embeddings::chosen_encoder(store.places, store.settings);
  if (!encoder) fail("embeddings are off; `cm models pull` turns them on");
  const std::string input = read_standard_input();
  Strings texts;
  for (const auto line : split_lines(without_bom(input))) {
    const Json text = Json::try_parse(line).value_or(Json())["text"];
    texts.push_back(text.text(line));
  }
  const std::vector<embeddings::Vector> vectors = encoder->encode(texts, embeddings::Role::text);
  for (size_t index = 0; index < texts.size(); ++index) {
    const auto listed = [](const auto& numbers) {
      std::string list;
      for (const auto number : numbers) list += fmt::format("{}{}", list.empty() ? "" : ",", number);
      return list;
    };
    // Written by hand, since as doubles these floats would take twice the digits.
    say(R"({{"tokens":[{}],"vector":[{}]}})", listed(encoder->tokens(texts[index])), listed(vectors[index]));
  }
}

Exit models_main(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const Strings words = arguments.list("WORDS");
  const std::string action = words.empty() ? "status" : words.front();
  const auto is = [&](std::string_view name, size_t fewest, size_t most) {
    return action == name && std::max<size_t>(words.size(), 1) > fewest && words.size() <= most + 1;
  };
  const std::string operand = words.size() > 1 ? words[1] : "";
  if (is("status", 0, 0) || is("list", 0, 0)) return show(arguments, store);
  if (is("embed", 0, 0)) {
    embed(store);
    return Exit::done;
  }
  if (is("runtime", 0, 1)) {
    choose_runtime(arguments, store, operand);
    return Exit::done;
  }
  if (is("pull", 0, 1)) {
    pull(store, operand, !arguments.has("--no-install"));
  } else if (is("server", 2, 2)) {
    use_server(store, operand, words[2]);
  } else if (is("off", 0, 0)) {
    models::save_setting(store, "embeddings.model", "");
  } else if (is("rebuild", 0, 0)) {
    index::delete_vectors(store.places);
  } else {
    fail("expected status, pull [NAME|DIR], runtime [PATH], server URL MODEL, rebuild, embed or off");
  }
  return catch_up(arguments, store);
}

const Registration models_command([] {
  return Command{
      "models",
      Group::set_up,
      "Turn embeddings on, so that the gate and search go by meaning as well as by words",
      "cm models pull\ncm models pull multilingual\ncm models server http://127.0.0.1:11434/v1 all-minilm",
      {{"[WORDS...]",
        "status, pull [NAME|DIR], runtime [PATH], server URL MODEL, rebuild, off, or embed (a vector for each "
        "line of standard input)"},
       {"--no-install", "With pull: fail if there is no ONNX Runtime, instead of installing one"}},
      models_main};
});

}  // namespace
}  // namespace cm::cli
