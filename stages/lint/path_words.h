#pragma once

#include <string_view>

namespace cm {

// Whether it ends in one of the extensions in data/lint/extensions.txt.
bool has_file_extension(std::string_view word);

}  // namespace cm
