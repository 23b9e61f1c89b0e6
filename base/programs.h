// How settings and schedules call our tools.
#pragma once

#include <map>
#include <string>

#include "base/files.h"

namespace cm {

using Variables = std::map<std::string, std::string>;

// The absolute path of one of our programs, such as "cm-hook", beside the one that is running.
Path our_program(std::string_view name);

// Those variables that are set and say where the store and the settings are.
Variables store_variables();

// "NAME=value /path/to/program", for /bin/sh.
std::string shell_call(const Variables& variables, const Path& program);

// The shell call of cm-hook, before its arguments.
std::string hook_call();

}  // namespace cm
