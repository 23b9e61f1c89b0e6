#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "agents/instructions.h"
#include "agents/transcript.h"
#include "base/settings.h"

namespace cm::agents {
namespace {

TEST(Agents, EachIsDescribedInFull) {
  for (const Agent& agent : all_agents()) {
    SCOPED_TRACE(agent.name);
    EXPECT_NE(format_of(agent.name), nullptr);
    EXPECT_TRUE(agent.home);
    EXPECT_TRUE(!agent.settings_files || (agent.hooks.files_of && agent.hooks.denial));
  }
  for (const auto& name : model_names()) EXPECT_NO_THROW(setting_spec("model." + name + "_name"));
  EXPECT_EQ(transcript_formats().size(), all_agents().size());
}

struct Layout {
  const char* what;
  std::string agent;
  std::map<std::string, std::string> files;  // from the home folder; the checkout is work/shop
  bool gets_rule;
  std::string started_in = "work/shop";
};

std::vector<Layout> layouts() {
  const std::string shop = "work/shop/";
  const std::string agents_md = shop + "AGENTS.md";
  const std::string claude_md = shop + "CLAUDE.md";
  const auto chain = [&](const std::string& first, int hops) {
    std::map<std::string, std::string> files{{shop + first, "@1.md"}};
    for (int hop = 1; hop <= hops; ++hop)
      files[fmt::format("{}{}.md", shop, hop)] = hop == hops ? "RULE" : fmt::format("@{}.md", hop + 1);
    return files;
  };
  return {
      {"AGENTS.md alone", "claude", {{agents_md, "RULE"}}, true},
      {"hidden by CLAUDE.md", "claude", {{agents_md, "RULE"}, {claude_md, "x"}}, false},
      {"not by a blank one", "claude", {{agents_md, "RULE"}, {claude_md, "\xEF\xBB\xBF\r\n"}}, true},
      {"hidden by a local file", "claude", {{agents_md, "RULE"}, {shop + "CLAUDE.local.md", "x"}}, false},
      {"hidden by a parent", "claude", {{agents_md, "RULE"}, {"work/CLAUDE.md", "x"}}, false},
      {"not by the user's file", "claude", {{agents_md, "RULE"}, {".claude/CLAUDE.md", "x"}}, true},
      {"not by a rule", "claude", {{agents_md, "RULE"}, {shop + ".claude/rules/a.md", "x"}}, true},
      {"a parent's file", "claude", {{"work/CLAUDE.md", "RULE"}}, true},
      {"the managed file", "claude", {{"managed/CLAUDE.md", "RULE"}}, true},
      {"a nested rule", "claude", {{shop + ".claude/rules/a/b.md", "RULE"}}, true},
      {"a child's file, from the root", "claude", {{shop + "web/CLAUDE.md", "RULE"}}, false},
      {"a child's file, from there", "claude", {{shop + "web/CLAUDE.md", "RULE"}}, true, shop + "web"},
      {"four imports", "claude", chain("CLAUDE.md", 4), true},
      {"five imports", "claude", chain("CLAUDE.md", 5), false},
      {"an import in a fence", "claude", {{claude_md, "```\n@a.md\n```\n"}, {shop + "a.md", "RULE"}}, false},
      {"an import that ends a sentence", "claude", {{claude_md, "See @a.md.\n"}, {shop + "a.md", "RULE"}}, true},
      {"another's file", "codex", {{claude_md, "RULE"}}, false},
      {"a parent's file", "codex", {{"work/AGENTS.md", "RULE"}}, false},
      {"no imports", "codex", chain("AGENTS.md", 1), false},
      {"an empty override", "codex", {{agents_md, "RULE"}, {shop + "AGENTS.override.md", ""}}, false},
      {"before the cut", "codex", {{agents_md, std::string(32764, 'x') + "RULE"}}, true},
      {"after the cut", "codex", {{agents_md, std::string(32765, 'x') + "RULE"}}, false},
      {"one cut for all",
       "codex",
       {{agents_md, std::string(32768, 'x')}, {shop + "web/AGENTS.md", "RULE"}},
       false,
       shop + "web"},
      {"the user's file takes no room",
       "codex",
       {{".codex/AGENTS.md", std::string(40000, 'x')}, {agents_md, "RULE"}},
       true},
      {"a name from its settings",
       "codex",
       {{claude_md, "RULE"}, {".codex/config.toml", "project_doc_fallback_filenames = ['CLAUDE.md']"}},
       true},
      {"after the cut of its settings",
       "codex",
       {{agents_md, "12345 RULE"}, {".codex/config.toml", "project_doc_max_bytes = 5"}},
       false},
      {"an import from above", "claude", {{claude_md, "@a.md"}, {shop + "a.md", "RULE"}}, false, shop + "web"},
      {"CLAUDE.md behind AGENTS.md", "pi", {{claude_md, "RULE"}, {agents_md, "x"}}, false},
      {"a parent's file", "pi", {{"work/CLAUDE.md", "RULE"}, {agents_md, "x"}}, true},
      {"behind another folder's",
       "opencode",
       {{shop + "web/CLAUDE.md", "RULE"}, {agents_md, "x"}},
       false,
       shop + "web"},
      {"a rule for all paths",
       "copilot",
       {{shop + ".github/instructions/a.instructions.md", "---\napplyTo: '**'\n---\nRULE"}},
       true},
      {"a rule for some",
       "copilot",
       {{shop + ".github/instructions/a.instructions.md", "---\napplyTo: 'db/**'\n---\nRULE"}},
       false},
      {"imports", "gemini", chain("GEMINI.md", 5), true},
      {"AGENTS.md", "gemini", {{agents_md, "RULE"}}, false},
      {"AGENTS.md by a setting",
       "gemini",
       {{agents_md, "RULE"}, {".gemini/settings.json", "// mine\n{\"context\": {\"fileName\": [\"AGENTS.md\"]}}"}},
       true},
  };
}

TEST(Agents, TheHooksAndLintAgreeOnWhatIsLoaded) {
  index::Store store(index::Access::read);
  const Path& home = store.places.home;
  for (const Layout& layout : layouts()) {
    SCOPED_TRACE(layout.agent + ": " + layout.what);
    for (const auto& [name, text] : layout.files) write_file(home / name, text);
    const auto has_rule = [&](const InstructionFile& file) {
      return !file.on_demand && contains(file.agents, layout.agent) &&
             contains(file.content.substr(0, file.cut_at), "RULE");
    };
    const Launch launch{store.places, home / "work/shop", home / layout.started_in, home / "managed/CLAUDE.md"};
    EXPECT_EQ(std::ranges::any_of(files_loaded_by(*find_agent(layout.agent), launch), has_rule), layout.gets_rule);
    // Lint has one cut for a file, the latest of any agent.
    const bool is_linted = !find_agent(layout.agent)->writing.main_files.empty();
    if (is_linted && launch.folder == launch.checkout && !contains(layout.what, "after the cut")) {
      EXPECT_EQ(std::ranges::any_of(instruction_files(store, {.checkout = launch.checkout}), has_rule),
                layout.gets_rule);
    }
    for (const auto& [name, text] : layout.files) fs::remove(home / name);
  }
}

}  // namespace
}  // namespace cm::agents
