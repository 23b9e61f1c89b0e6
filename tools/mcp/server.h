// The Model Context Protocol over standard input and output: JSON-RPC, one message a line.
#pragma once

#include "base/files.h"

namespace cm {

// Answers until the input ends. The tools work in the project of `folder`.
void serve_mcp(const Path& folder);

}  // namespace cm
