#pragma once

#include <string>
#include <string_view>

#include "stages/mine/drafts.h"
#include "tools/cli/command.h"

namespace cm {

// One indented line for each match that blocks a topic: "cloud-bill §3.3: …".
void print_duplicates(const Judgement& judgement);

// `remark` follows the name of a file that was written.
Exit print_committed(const Committed& result, const std::string& slug, std::string_view remark, bool json);

}  // namespace cm
