// libFuzzer's way into the parsers that cm has of its own. CM_FUZZ_TARGET names one. A parser may refuse its input
// with an Error; anything else that it throws, and any promise that it breaks, is a finding.
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>

#include "agents/transcript.h"
#include "base/error.h"
#include "base/settings.h"
#include "base/toml.h"
#include "index/store.h"
#include "index/vocabulary.h"
#include "stages/dream/rules/statement_finder.h"
#include "stages/gate/compare.h"
#include "stages/model/reply_json.h"
#include "stages/read/usage_import.h"
#include "text/article.h"
#include "text/block.h"
#include "text/dates.h"
#include "text/markdown.h"
#include "text/redact.h"
#include "text/shell.h"
#include "text/statements.h"
#include "text/text_file.h"
#include "tools/regions/document.h"
#include "tools/setup/json_layout.h"

namespace cm {
namespace {

void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", promise);
  std::abort();
}

// In the current folder, which the test makes for the purpose.
Path as_file(std::string_view bytes, const char* name) {
  std::FILE* file = std::fopen(name, "wb");
  require(file != nullptr, "the current folder is writable");
  if (!bytes.empty()) std::fwrite(bytes.data(), 1, bytes.size(), file);
  std::fclose(file);
  return name;
}

void fuzz_transcript(std::string_view bytes) {
  const Path file = as_file(bytes, "input.jsonl");
  const index::PrivacyRules rules{.excluded = {"/secret"}, .markers = {"cm:private"}};
  for (const agents::Format& format : agents::transcript_formats()) {
    const auto head = agents::read_head(format, file);
    if (!head) continue;
    const auto reading = agents::open_transcript(format, agents::source_from(format, file, *head), rules);
    agents::Batch batch = reading->next();
    while (!batch.is_last) batch = reading->next();
    if (batch.is_private) continue;
    require(agents::open_transcript(format, batch.source, rules)->next().turns.empty(), "no turn is read twice");
  }
}

void fuzz_instructions(std::string_view bytes) {
  require(text::TextFile(bytes).bytes() == bytes, "lines give back their bytes");
  text::statements_of(bytes);
  text::imports_of(bytes);
  to_json(regions::Document(bytes));
  const text::Block block{.items = {{.heading = "### Tools", .text = "- **build**: Use make."}}};
  const bool had_block = text::find_block("CLAUDE.md", bytes).has_value();
  const std::string published = text::with_block("CLAUDE.md", bytes, block);
  const auto found = text::try_find_block(published);
  require(found && found->says_same_as(block), "a written block is found again");
  require(had_block || text::with_block("CLAUDE.md", published, std::nullopt) == bytes,
          "taking the block out restores all");
}

void fuzz_settings(std::string_view bytes) {
  Settings::load(as_file(bytes, "config.toml"));
  const std::string changed = with_toml_value("config.toml", std::string(bytes), "publish.max_lines", 77);
  require(Settings::load(as_file(changed, "config.toml")).integer("publish.max_lines") == 77, "a setting is kept");
}

void fuzz_json(std::string_view bytes) {
  model::find_json(bytes);
  Json wanted = Json::parse(bytes, "settings.json");
  if (!wanted.is_object()) return;
  wanted.set("hooks", Json::object({{"Stop", Json::array({"cm-hook"})}}));
  require(Json::try_parse(setup::rewrite_json(bytes, wanted, setup::blank_containers(bytes))) == wanted,
          "JSON says what was wanted");
}

void fuzz_prompt(std::string_view bytes) {
  static index::Store store(index::Access::rehearse);
  static const index::Vocabulary vocabulary(store.db());
  static const gate::ClaimReader reader(vocabulary);
  const std::string text = text::redact(agents::separate_typed(bytes).typed);
  for (const auto& statement : rules::find_statements(text)) {
    require(contains(text, statement.quote), "a quote is in its message");
    gate::compare_statements(reader, statement.value, "Use pnpm 9, never npm, in src/web.");
  }
  text::find_date(text, 20'000 * one_day);
}

void fuzz_shell(std::string_view bytes) {
  text::programs_run_by(bytes);
  text::steps_of(bytes, "/shop");
}

using Target = std::function<void(std::string_view)>;

Target chosen_target() {
  const std::map<std::string, Target> targets{
      {"transcript", fuzz_transcript},
      {"instructions", fuzz_instructions},
      {"settings", fuzz_settings},
      {"json", fuzz_json},
      {"prompt", fuzz_prompt},
      {"shell", fuzz_shell},
      {"note", [](std::string_view bytes) { text::parse_article(bytes); }},
      {"csv", [](std::string_view bytes) { read::read_page_views(as_file(bytes, "views.csv"), {}); }}};
  const char* name = std::getenv("CM_FUZZ_TARGET");
  require(name != nullptr && targets.contains(name), "CM_FUZZ_TARGET names a target");
  return targets.at(name);
}

}  // namespace
}  // namespace cm

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  static const cm::Target target = cm::chosen_target();
  try {
    target({bytes, size});
  } catch (const cm::Error& error) {
    cm::require(*error.what() != '\0', "a refusal says why");
  }
  return 0;
}
