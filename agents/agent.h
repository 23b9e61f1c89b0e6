// All that cm knows of an outside agent. Each has a folder here that fills in an Agent, and no other code names it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "agents/client.h"
#include "base/places.h"
#include "base/programs.h"

namespace cm::agents {

enum class LoadReason { managed, user, parent, project, local, rule, child, imported, named, auto_memory };
constexpr auto names_of(LoadReason /*tag*/) {
  return std::to_array<std::string_view>(
      {"managed", "user", "parent", "project", "local", "rule", "child", "import", "named", "auto_memory"});
}

// Files as they would be, by their real paths. Nothing stands for no file.
using Supposed = std::map<Path, std::optional<std::string>>;

// Where an agent is started.
struct Launch {
  const Places& places;
  Path checkout;
  Path folder;   // the checkout, or one below it
  Path managed;  // stands for the file that an administrator provides, unless it is empty
  Supposed supposed;
  // Shared with its copies, since trying plans asks for the same ones hundreds of times.
  std::shared_ptr<std::map<std::string, Path>> real_paths = std::make_shared<std::map<std::string, Path>>();

  const Path& real(const Path& file) const;
  // Null if the file is as it is on disk.
  const std::optional<std::string>* supposed_text(const Path& file) const;
  bool has(const Path& file) const;
  // More than white space.
  bool has_text(const Path& file) const;
  // `glob` is absolute. A vast tree is searched only in part.
  std::vector<Path> files_matching(const Path& glob) const;
  // The repository's first working tree, if the checkout lies inside it; else empty.
  Path enclosing_checkout() const;
};

// A file that is loaded if it exists. With the reason `rule`, a folder of them.
struct Loadable {
  Path path;
  LoadReason reason;
  std::string obstacle;  // why it is not loaded after all
  std::string_view rule_suffix = ".md";
};

struct Loading {
  std::vector<Loadable> (*everywhere)(const Launch&) = nullptr;
  // `where` is parent, project or child.
  std::vector<Loadable> (*in_folder)(const Launch&, const Path& folder, LoadReason where) = nullptr;
  std::vector<Loadable> (*named)(const Launch&) = nullptr;  // by its settings, beside the usual files
  int deepest_import = 0;
  // Why a project's file may not import this one; empty if it may.
  std::string (*import_obstacle)(const Launch&, const Path& file) = nullptr;
  // Globs of the absolute paths that the person's settings keep it from loading.
  Strings (*excluded)(const Launch&) = nullptr;
  bool repeats_imports = false;                      // a file comes again each time that it is imported
  bool skips_copies = false;                         // of two files with the same text it loads one
  size_t (*project_bytes)(const Places&) = nullptr;  // the project's files together are cut here
  // Its own notes on a project: the folder, the file there that is loaded, and how much of that.
  Path (*memory_folder)(const Places&, const Path& checkout) = nullptr;
  std::string memory_file;
  size_t memory_lines = 0;
  Strings subagent_memory;  // folders of the checkout with a folder of notes for each subagent
};

// The files that cm writes for the agent to load, relative to a checkout.
struct Writing {
  Strings main_files;     // the usual one first
  Strings private_files;  // that are kept out of git
  Path rules_folder;
  Path user_file;  // relative to the agent's home, as is the next
  Path user_rules_folder;
};

enum class Moment { unknown, start, prompt, before_tool, after_tool, work, compaction, end, commit };

struct HookEvent {
  std::string_view name;
  Moment moment;
  std::string_view matcher;
  bool is_installed = true;
};

// What a tool is about to write to one file.
struct FileEdit {
  std::string file;
  std::string added;
  std::string removed;
  bool replaces_file = false;  // so all that is in it now is removed
};

struct Hooks {
  std::vector<HookEvent> events;
  Time timeout_unit = one_second;
  // For a hook that is called without --agent.
  bool (*sent)(std::string_view event, const Json& payload) = nullptr;
  std::string shell_tool;
  Strings (*files_of)(std::string_view tool, const Json& input) = nullptr;
  std::vector<FileEdit> (*edits_of)(std::string_view tool, const Json& input) = nullptr;
  std::string stop_event;  // at which a hook can make it go on
  bool takes_context_before_tool = true;
  bool keeps_start_context = true;  // if not, the block comes with the next prompt
  bool wants_bare_context = false;  // at the top of the reply, except before a tool
  Json (*denial)(std::string_view event, std::string_view reason) = nullptr;
  // An argument of the process that runs the hooks of all its conversations, with the environment of the first.
  std::string daemon_argument;
  std::string trust_step;  // what the user must do before hooks run, if anything
  // Of the settings that hold the hooks: the key that turns them all off, and whether our plugin brings them.
  std::string off_switch;
  bool (*has_plugin)(const Json& settings) = nullptr;
};

// The same file may hold both.
struct SettingsFiles {
  Path hooks;    // JSON, or where agents/NAME/plugin.js goes, which brings the server too
  Path servers;  // JSON or TOML

  bool is_plugin() const { return hooks.extension() == ".js"; }
};

// A list of file names in the JSON settings, which must have the agent's private file for that to be loaded.
struct NameSetting {
  std::string section;
  std::string key;
};

// Only the name, title and home are needed. An agent with no more than these is only listened to.
struct Agent {
  std::string name;  // also its program, and the kind of its sources
  std::string title;
  Path (*home)(const Places&) = nullptr;
  const char* home_variable = nullptr;
  Strings shell_variables;                       // any of these is set in a command that it runs
  size_t longest_output = 8000;                  // bytes that a tool can give it uncut
  Path (*dream_skill)(const Places&) = nullptr;  // where `cm install` puts the skill, if no plugin brings it
  std::string resume;  // with a conversation's id after it, reopens that in the folder that it ran in
  bool (*can_resume)(const Path& transcript) = nullptr;  // if not each of them
  Loading loading;
  Writing writing;
  // Of skills, if named "skills", or else of saved prompts. A project's new skill goes to the first.
  std::vector<Path> (*skill_folders)(const Places&, const Path& checkout) = nullptr;
  std::string skill_sign;  // typed before a skill's name to call it, if it can be
  Hooks hooks;
  SettingsFiles (*settings_files)(const Places&) = nullptr;
  NameSetting name_setting;
  Client client;  // empty if cm cannot use it as a model
};

std::span<const Agent> all_agents();
// The one whose files hold a team's lines, global lines and rules for paths.
const Agent& lead_agent();
// Null for any other name.
const Agent* find_agent(std::string_view name);
// The one that runs this process as a command or a server, if any.
const Agent* calling_agent();
Strings agent_names();
// Of those that `cm install` can wire.
Strings wired_names();
// Of those that can be a model.
Strings model_names();

// Those variables that are set and say where the store and the transcripts are. A scheduler passes none on.
Variables place_variables();

// What several agents have in common.
// A dash for all but ASCII letters and digits.
std::string slug_of(std::string_view path);
// The first of `names` in `folder` that exists is loaded, and hides the rest.
std::vector<Loadable> first_of(const Launch& launch, const Path& folder, const Strings& names, LoadReason reason);
std::string obstacle_outside_project(const Launch& launch, const Path& file);
// A star stays within a name, and two stand for any folders.
bool fits_any(const Strings& globs, const Path& file);
// With spaces for each comment, so that offsets stay.
std::string without_json_comments(std::string_view text);
// Null if the file is missing or damaged, as the agent then has no settings either. A last item may have a comma.
Json json_settings(const Path& file);
// Those that a plugin.js sends.
Hooks plugin_hooks();
Json permission_denial(std::string_view event, std::string_view reason);
Strings files_in_fields(std::string_view tool, const Json& input);
std::vector<FileEdit> edits_in_fields(std::string_view tool, const Json& input);

}  // namespace cm::agents
