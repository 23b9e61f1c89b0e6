// All that cm knows of an outside agent. Each has a folder here that fills in an Agent, and no other code names it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "agents/client.h"
#include "base/places.h"
#include "base/programs.h"

namespace cm::agents {

enum class LoadReason { managed, user, parent, project, local, rule, child, imported, auto_memory };
constexpr auto names_of(LoadReason /*tag*/) {
  return std::to_array<std::string_view>(
      {"managed", "user", "parent", "project", "local", "rule", "child", "import", "auto_memory"});
}

// Where an agent is started.
struct Launch {
  const Places& places;
  Path checkout;
  Path folder;   // the checkout, or one below it
  Path managed;  // stands for the file that an administrator provides, unless it is empty
};

// A file that is loaded if it exists. With the reason `rule`, a folder of them.
struct Loadable {
  Path path;
  LoadReason reason;
};

struct Loading {
  std::vector<Loadable> (*everywhere)(const Launch&) = nullptr;
  // `where` is parent, project or child.
  std::vector<Loadable> (*in_folder)(const Launch&, const Path& folder, LoadReason where) = nullptr;
  int deepest_import = 0;
  size_t project_bytes = std::string::npos;  // the project's files together are cut here
  // Its own notes on a project: the folder, the file there that is loaded, and how much of that.
  Path (*memory_folder)(const Places&, const Path& checkout) = nullptr;
  std::string memory_file;
  size_t memory_lines = 0;
  Strings subagent_memory;  // folders of the checkout with a folder of notes for each subagent
};

// The files that cm writes for the agent to load, relative to a checkout.
struct Writing {
  struct Choice {
    Path shared;
    Path personal;  // for when others commit to the shared one
    std::string why;
  };
  Strings main_files;  // the usual one first
  Choice (*choose)(const Path& checkout, bool (*is_hand_written)(const Path&)) = nullptr;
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
  std::string added;  // the lines that it did not replace with themselves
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
  Path hooks;    // JSON
  Path servers;  // JSON or TOML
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
  Client client;  // empty if cm cannot use it as a model
};

std::span<const Agent> all_agents();
// The one whose files cm publishes to. The others get the block from those files or from a hook.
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
Json permission_denial(std::string_view event, std::string_view reason);
Strings files_in_fields(std::string_view tool, const Json& input);
std::vector<FileEdit> edits_in_fields(std::string_view tool, const Json& input);

}  // namespace cm::agents
