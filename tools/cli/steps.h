// What `cm install` and `cm uninstall` show and ask before they change anything.
#pragma once

#include <string>
#include <vector>

#include "agents/agent.h"
#include "tools/cli/command.h"
#include "tools/setup/installer.h"

namespace cm::cli {

// One line, and with --dry-run the diff. With --json: {action, what, file, diff}.
void show_change(const Arguments& arguments, std::string_view action, const std::string& what, const Path& file,
                 const std::string& diff = {});
// Returns whether any of them changes a file.
bool show_steps(const Arguments& arguments, const std::vector<setup::Step>& steps);

// The agent that could be the model: one of `names` that is installed, unless a model or none has been chosen.
const agents::Agent* agent_to_offer(const Settings& settings, const Strings& names);
// What would be sent, to whom and at what cost.
std::string model_offer(const agents::Agent& agent, const Settings& settings);

// Asks on standard error and takes a line from standard input. Anything but yes is no; no line at all throws.
bool agrees(const std::string& question);

}  // namespace cm::cli
