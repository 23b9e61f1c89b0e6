// The whole of a hook. cm-hook links this statically, so nothing that it calls may use the settings or the readers.
#pragma once

#include <string>

namespace cm::hook {

// Reads the payload, prints the reply and ends the process with status 0, within two seconds, whatever happens.
// Either argument may be empty.
[[noreturn]] void run_hook(const std::string& event, const std::string& agent);

}  // namespace cm::hook
