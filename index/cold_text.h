// `cm gc` compresses the long texts of old turns in place. Whatever reads turns.text passes it through thawed().
#pragma once

#include <string>
#include <string_view>

namespace cm {

// A zstd frame, whose first bytes no valid UTF-8 starts with.
std::string frozen(std::string_view text);

// Any other text comes back as it is.
std::string thawed(std::string stored);

}  // namespace cm
