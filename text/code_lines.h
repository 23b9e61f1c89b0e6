#pragma once

#include <string_view>
#include <vector>

namespace cm::text {

// For each line of split_lines(text), whether CommonMark puts it in a code block, the fences included.
std::vector<bool> code_lines(std::string_view text);

}  // namespace cm::text
